public class Plugin implements java.util.function.Consumer<Runnable> {
    public void accept(Runnable action) {
        action.run();
    }
}
