public class Guest {
    static Object luggage;

    public Guest(Object luggage) {
        Guest.luggage = luggage;
    }
}
