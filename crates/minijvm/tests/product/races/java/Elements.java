/** Arrays of one element type that only ever hold two values, which differ in every byte. */
interface Elements {
    /** An array whose elements are all the first value, or all the second. */
    Object filled(int length, boolean withFirst);

    void fill(Object array, int from, int to, boolean withFirst);

    void storeEach(Object array, int step, boolean withFirst);

    Object cloneOf(Object array);

    Object copyOf(Object array, int length);

    Object copyOfRange(Object array, int from, int to);

    /** Whether an element is neither of the two values. */
    boolean hasStranger(Object array);
}
