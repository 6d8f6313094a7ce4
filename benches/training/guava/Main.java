import com.google.common.base.*;
import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.graph.*;
import com.google.common.hash.Hashing;

/** Layers of small objects: collections, caches, graphs and hashes. */
public class Main {
    public static void main(String[] args) {
        LoadingCache<Integer, String> names = CacheBuilder.newBuilder().maximumSize(700)
            .build(CacheLoader.from(n -> Hashing.murmur3_128().hashInt(n).toString().substring(0, 3)));
        long total = 0;
        for (int round = 0; round < 25; round++) {
            Multimap<String, Integer> index = TreeMultimap.create();
            MutableGraph<Integer> graph = GraphBuilder.directed().allowsSelfLoops(true).build();
            RangeSet<Integer> ranges = TreeRangeSet.create();
            for (int i = 0; i < 1500; i++) {
                index.put(names.getUnchecked(i * round % 900), i);
                graph.putEdge(i % 400, i * 13 % 397);
                if (i % 5 == 0) ranges.add(Range.closedOpen(i * 7 % 999, i * 7 % 999 + 2));
            }
            total += Iterables.size(Traverser.forGraph(graph).breadthFirst(1)) + ranges.asRanges().size();
            total += ImmutableMultiset.copyOf(Splitter.on('a').split(Joiner.on(',').join(index.keys()))).elementSet().size();
            total += Sets.intersection(ImmutableSet.copyOf(index.values()), graph.nodes()).size();
        }
        System.out.println(total);
    }
}
