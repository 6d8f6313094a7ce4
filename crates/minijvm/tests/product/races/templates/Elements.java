import java.util.Arrays;

final class $NameElements implements Elements {
    private static final $type FIRST = $first, SECOND = $second;

    public Object filled(int length, boolean withFirst) {
        $type[] array = new $type[length];
        fill(array, 0, length, withFirst);
        return array;
    }

    public void fill(Object array, int from, int to, boolean withFirst) {
        Arrays.fill(($type[]) array, from, to, withFirst ? FIRST : SECOND);
    }

    public void storeEach(Object array, int step, boolean withFirst) {
        $type[] elements = ($type[]) array;
        for (int i = 0; i < elements.length; i += step) elements[i] = withFirst ? FIRST : SECOND;
    }

    public Object cloneOf(Object array) {
        return (($type[]) array).clone();
    }

    public Object copyOf(Object array, int length) {
        return Arrays.copyOf(($type[]) array, length);
    }

    public Object copyOfRange(Object array, int from, int to) {
        return Arrays.copyOfRange(($type[]) array, from, to);
    }

    public boolean hasStranger(Object array) {
        for ($type element : ($type[]) array) {
            if (element != FIRST && element != SECOND) return true;
        }
        return false;
    }
}
