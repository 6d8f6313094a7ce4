/** Two flags, one for each of two threads. */
interface Flags {
    /** Raises this member's flag, and then tells whether the other's is raised. */
    boolean raiseAndLook(int member);

    void lower();
}
