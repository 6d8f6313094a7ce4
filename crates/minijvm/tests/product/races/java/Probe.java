/** The generated class {@code Sites}, as the race sees it. Its results are the same in every copy and thread. */
public interface Probe {
    /** What each site tries. */
    String[] names();

    /** The sites below this number take any object. The others mostly get a shape. */
    int typeTests();

    Object[] shapes();

    Object[] otherObjects();

    long run(int site, Object receiver);
}
