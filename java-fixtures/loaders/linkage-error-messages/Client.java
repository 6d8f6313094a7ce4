import lib.Lib;

public class Client implements java.util.function.IntConsumer {
    static class OfFinal extends Lib.BecomesFinal {}
    static class OfInterface extends Lib.BecomesInterface {}
    static class OfClass implements Lib.BecomesClass {}
    static class OfHidden extends Lib.BecomesPackagePrivate {}
    static class Overrider extends Lib { public void becomesFinal(int[] a) {} }
    static class Incomplete implements Lib.Task {}
    static class Torn implements Lib.Left, Lib.Right {}

    public void accept(int step) {
        switch (step) {
            case 0 -> Lib.removed(1L, "");
            case 1 -> Lib.becomesPrivate();
            case 2 -> Lib.becomesProtected = 1;
            case 3 -> Lib.BecomesPackagePrivate.class.getName();
            case 4 -> Lib.BecomesInterface.run();
            case 5 -> Lib.BecomesClass.run();
            case 6 -> new OfFinal();
            case 7 -> new OfInterface();
            case 8 -> new OfClass();
            case 9 -> new OfHidden();
            case 10 -> new Overrider();
            case 11 -> ((Lib.Task) new Incomplete()).run();
            case 12 -> new Torn().choose();
            case 13 -> ((Lib.Task) new Lib.Quitter()).run();
            case 14 -> new Lib.Quitter(1);
            default -> new Lib.Quitter().moved();
        }
    }
}
