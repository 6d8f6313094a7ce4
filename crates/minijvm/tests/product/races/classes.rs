//! The classes that the sites use. `Copier.java` tells by a class's name whether to define it anew in each round.

use fastrand::Rng;

use super::types::{TYPES, Type, for_each_type};

pub const MOST_ARGUMENTS: usize = 9;
/// Deeper than a quick subtype test reaches.
pub const DEPTH: usize = 12;
pub const RECEIVERS: [&str; 5] = ["CommonFirst", "CommonSecond", "CommonThird", "OwnFirst", "OwnSecond"];

/// The types of the parameters of the methods that take `count` arguments.
pub fn parameters(count: usize) -> impl Iterator<Item = &'static Type> {
    (0..count).map(move |index| &TYPES[(4 + count + 2 * index) % TYPES.len()])
}

fn signature(name: &str, count: usize) -> String {
    let list: Vec<_> = parameters(count).enumerate().map(|(index, ty)| format!("{} p{index}", ty.java)).collect();
    format!("long {name}{count}({})", list.join(", "))
}

/// A method for each number of arguments, whose result depends on all of them.
pub fn methods_with_arguments(modifiers: &str, name: &str, random: &mut Rng) -> String {
    let mut method = |count| {
        let term = |(index, ty): (usize, &Type)| format!(" + {}L * {}", index + 2, ty.as_integer(&format!("p{index}")));
        let terms: String = parameters(count).enumerate().map(term).collect();
        format!("{modifiers} {} {{ return {}{terms}; }}\n", signature(name, count), random.u16(..))
    };
    (0..=MOST_ARGUMENTS).map(&mut method).collect()
}

/// The template for each type, with a random `$value`. The order is random too, so that classes differ in layout.
pub fn members(template: &str, random: &mut Rng) -> String {
    let mut lines: Vec<_> =
        TYPES.iter().map(|ty| ty.fill_in(template).replace("$value", &ty.literal(random))).collect();
    random.shuffle(&mut lines);
    lines.join("\n") + "\n"
}

/// The members that make a subclass of `CommonBase` a receiver. One method is a getter in one class, inherited in
/// another, and computed in a third.
pub fn shape_members(random: &mut Rng) -> String {
    let mut text: String = (0..random.usize(..4)).map(|index| format!("long padding{index} = -1;\n")).collect();
    for ty in &TYPES {
        for (modifier, stem) in [("", "Plain"), ("volatile", "Volatile")] {
            let field = format!("{modifier} $type my{stem}$Name = {};", ty.literal(random));
            text += &ty.fill_in(&match random.u8(..6) {
                0 => String::new(),
                1 => format!("public $type get{stem}$Name() {{ return {}; }}\n", ty.literal(random)),
                _ => format!("{field} public $type get{stem}$Name() {{ return my{stem}$Name; }}\n"),
            });
        }
    }
    let id = random.u16(..);
    let list = ["new ArrayList<>(List.of(1))", "new LinkedList<>()", "List.of(1, 2)", "new Vector<>()"];
    let chars = ["\"narrow\"", "\"\\u0416 wide\"", "new StringBuilder(\"built\")", "new StringBuffer(\"buffer\")"];
    let number = ["7", "8L", "9.5", "(short) 10", "new java.util.concurrent.atomic.AtomicInteger(11)"];
    let [list, chars, number] = [&list[..], &chars, &number].map(|choices| choices[random.usize(..choices.len())]);
    text += &format!(
        "public int id() {{ return {id}; }}
        public synchronized int locked() {{ return Thread.holdsLock(this) ? {id} : -1; }}
        public List<Integer> list() {{ return {list}; }}
        public CharSequence chars() {{ return {chars}; }}
        public Number number() {{ return {number}; }}
        public String toString() {{ return \"shape {id}\"; }}\n"
    );
    for optional in ["public int byDefault() { return id() + 5; }\n", "public int hashCode() { return -id(); }\n"] {
        if random.bool() {
            text += optional;
        }
    }
    text + &methods_with_arguments("public", "take", random)
}

/// The declaration of each class but `Sites`, by name.
pub fn declarations(random: &mut Rng) -> Vec<(String, String)> {
    let mut classes = Vec::new();
    let mut add = |kind: &str, name: &str, rest: String| classes.push((name.into(), format!("{kind} {name} {rest}")));

    add("interface", "Bare", "{ int hashCode(); boolean equals(Object other); String toString(); }".into());
    let getters = for_each_type("$type getPlain$Name(); $type getVolatile$Name();");
    let takers: String = (0..=MOST_ARGUMENTS).map(|count| signature("take", count) + ";\n").collect();
    add("interface", "CommonShape", format!("extends Bare {{\n{getters}{takers}{SHAPE}}}"));
    add("interface", "CommonWide", "extends CommonShape { }".into());
    add("interface", "OwnFace", FACE.into());
    let base = members(
        "public $type plain$Name = $value; public volatile $type volatile$Name = $value;
        public $type getPlain$Name() { return plain$Name; }
        public $type getVolatile$Name() { return volatile$Name; }
        public final $type finalPlain$Name() { return plain$Name; }
        public final $type finalVolatile$Name() { return volatile$Name; }",
        random,
    );
    let finals = methods_with_arguments("public final", "finalTake", random);
    add("abstract class", "CommonBase", format!("implements CommonWide {{\n{base}{finals}}}"));
    for name in RECEIVERS {
        let face = if name.starts_with("Own") { "implements OwnFace" } else { "" };
        add("class", name, format!("extends CommonBase {face} {{\n{}}}", shape_members(random)));
    }

    add("class", "CommonDeep0", "{ }".into());
    for depth in 1..=DEPTH {
        add("class", &format!("CommonDeep{depth}"), format!("extends CommonDeep{} {{ }}", depth - 1));
    }
    add("class", "OwnDeep", format!("extends CommonDeep{DEPTH} implements Bare {{ }}"));
    add("class", "OwnUnused", "{ }".into());
    add("class", "OwnEmpty", "{ }".into());
    add("record", "OwnRecord", "(int number, String text) { }".into());
    let cell = members("public $type plain$Name; public volatile $type volatile$Name;", random);
    add("class", "OwnCell", format!("{{\n{cell}}}"));
    let statics = members("public static $type lazy$Name;", random);
    let stores = members("lazy$Name = $value;", random);
    add("class", "OwnLazy", format!("{{\n{statics}{LAZY}static {{ count(); Race.delay(2000);\n{stores}}}\n}}"));
    add("class", "CommonHandles", HANDLES.into());
    classes
}

const SHAPE: &str = "int id();
int locked();
List<Integer> list();
CharSequence chars();
Number number();
default int byDefault() { return 3; }
default int viaPrivate() { return secret() + secret(); }
private int secret() { return id() * 3; }
static int twice(int value) { return 2 * value; }
";

const FACE: &str = "extends CommonShape {
default int viaOwnPrivate() { return secret() + CommonShape.super.viaPrivate(); }
private int secret() { return id() * 7; }
}";

/// The first thread to come initializes it, slowly. The others must wait.
const LAZY: &str = "public static int initializations;
public int seen = lazyInt;
static void count() { initializations++; }
public static long read() { return lazyLong + initializations; }
";

const HANDLES: &str = r#"{
public static final MethodHandle STATIC, VIRTUAL, INTERFACE, GETTER, BOUND;
public static final VarHandle FIELD, ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);
static {
    try {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        STATIC = lookup.findStatic(CommonShape.class, "twice", MethodType.methodType(int.class, int.class));
        VIRTUAL = lookup.findVirtual(CommonBase.class, "getPlainLong", MethodType.methodType(long.class));
        INTERFACE = lookup.findVirtual(CommonShape.class, "id", MethodType.methodType(int.class));
        GETTER = lookup.findGetter(CommonBase.class, "plainInt", int.class);
        BOUND = MethodHandles.filterReturnValue(INTERFACE, STATIC);
        FIELD = lookup.findVarHandle(CommonBase.class, "volatileInt", int.class);
    } catch (ReflectiveOperationException e) {
        throw new AssertionError(e);
    }
}
}"#;
