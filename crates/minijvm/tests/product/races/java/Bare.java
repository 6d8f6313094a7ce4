/**
 * Generated programs are compiled against a {@code Bare} that declares {@code Object}'s methods, and run with this
 * one. Their calls are then an {@code invokeinterface} that resolves to {@code Object}, which javac 17 never writes.
 */
public interface Bare { }
