package q;

public class Base {
    protected String guarded() {
        return "protected";
    }

    public String overridden() {
        return "of the superclass";
    }
}
