/** Each 16-bit float there and back, and the floats around each halfway point. */
public class Main {
    public static void main(String[] args) {
        long widened = 0, narrowed = 0;
        for (int bits = 0; bits < 1 << 16; bits++) {
            float value = Float.float16ToFloat((short) bits), halfway = value / 2 + Float.float16ToFloat((short) (bits + 1)) / 2;
            widened = widened * 31 + Float.floatToIntBits(value);
            narrowed = narrowed * 31 + narrow(value) + 3 * narrow(halfway) + 5 * narrow(Math.nextUp(halfway)) + 7 * narrow(Math.nextDown(halfway));
        }
        System.out.println(widened + " " + narrowed);
        for (float value : new float[] {65519.996f, 65520, -1e30f, Float.MIN_VALUE, -0f}) System.out.println(value + " " + narrow(value));
        System.out.println(Math.unsignedMultiplyHigh(-1, -2) + " " + Math.unsignedMultiplyHigh(Long.MIN_VALUE, 6));
    }

    /** A NaN's bits depend on the processor. */
    static int narrow(float value) {
        short half = Float.floatToFloat16(value);
        return Float.isNaN(Float.float16ToFloat(half)) ? 1 << 16 : half;
    }
}
