import clojure.java.api.Clojure;

/** Persistent maps and vectors, lazy sequences and multimethods. */
public class Main {
    public static void main(String[] args) {
        System.out.println(Clojure.var("clojure.core", "load-string").invoke("""
            (defmulti price :kind)
            (defmethod price :book [item] (* 2 (:n item)))
            (defmethod price :default [item] (inc (:n item)))
            (reduce + (for [round (range 240)]
              (->> (range 6000)
                   (map (fn [n] {:kind (nth [:book :pen :ink] (mod (+ n round) 3))
                                 :n n
                                 :shelf (mod (* n 31) 101)}))
                   (filter (comp odd? :n))
                   (group-by :shelf)
                   (map (fn [[shelf items]] (* shelf (transduce (map price) + items))))
                   sort (take 50) (reduce +))))
            """));
    }
}
