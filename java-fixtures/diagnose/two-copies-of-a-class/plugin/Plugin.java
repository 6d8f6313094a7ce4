public class Plugin {
    static { Main.loaded++; }
}
