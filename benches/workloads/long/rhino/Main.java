import org.mozilla.javascript.*;

/** JavaScript objects, closures, strings and JSON. */
public class Main {
    public static void main(String[] args) {
        Context context = Context.enter();
        Object total = context.evaluateString(context.initStandardObjects(), """
            function Point(x, y) { this.x = x; this.y = y; }
            Point.prototype.far = function (p) { return Math.abs(this.x - p.x) + Math.abs(this.y - p.y); };
            var total = 0;
            for (var round = 0; round < 300; round++) {
                var points = [];
                for (var i = 0; i < 400; i++) points.push(new Point(i * 7919 % 211, i * round % 193));
                points.sort(function (a, b) { return a.x - b.x || a.y - b.y; });
                total += points.map(function (p) { return p.far(points[round]); })
                    .reduce(function (a, b) { return a + b; });
                total += JSON.parse(JSON.stringify(points)).length;
                total += points.map(function (p) { return p.x + ':' + p.y; }).join().replace(/1+/g, '-').length;
            }
            total
            """, "work", 1, null);
        System.out.println(Context.toString(total));
    }
}
