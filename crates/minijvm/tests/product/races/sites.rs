//! Every kind of instruction that rewrites itself, as Java expressions. Each is run with an object `o`.

use fastrand::Rng;

use super::classes::{DEPTH, MOST_ARGUMENTS, parameters};
use super::types::TYPES;

pub struct Site {
    /// Statements that come once, before the loop.
    pub setup: String,
    /// An `int` or a `long` that depends only on the class of `o` and on the loop's counter `i`.
    pub value: String,
}

fn site(setup: &str, value: &str) -> Site {
    Site { setup: setup.into(), value: value.into() }
}

/// The ways to name a receiver `r`: by the declaring interface, by one that inherits, and by an abstract class.
const VIEWS: [&str; 3] =
    ["CommonShape r = (CommonShape) o;", "CommonWide r = (CommonWide) o;", "CommonBase r = (CommonBase) o;"];
const AS_SHAPE: &str = VIEWS[0];
const AS_BASE: &str = VIEWS[2];

/// The sites that make sense for any object and for null.
pub fn type_tests() -> Vec<Site> {
    let classes = "CommonShape CommonBase CommonFirst OwnFirst OwnFace OwnUnused OwnDeep Bare CommonDeep1 Comparable";
    let arrays = "Object[] int[] long[][] CommonShape[] CommonDeep3[] OwnFirst[] Cloneable Cloneable[]";
    let deepest = format!("CommonDeep{DEPTH}");
    let mut sites = Vec::new();
    for class in classes.split(' ').chain(arrays.split(' ')).chain([deepest.as_str()]) {
        sites.push(site("", &format!("(o instanceof {class} ? 1 : 2)")));
        sites.push(site(&format!("{class} cast;"), &format!("((cast = ({class}) o) == null ? 1 : 2)")));
    }
    for class in ["CommonShape", "CommonDeep9", "OwnFirst"] {
        sites.push(site(&format!("Object[] array = new {class}[1];"), "((array[0] = o) == null ? 1 : 2)"));
    }
    sites
}

/// The other sites. A hidden class cannot hold the body of a lambda.
pub fn others(is_hidden: bool, random: &mut Rng) -> Vec<Site> {
    let mut sites = Vec::new();
    for group in [fields(random), dispatched_calls(random), direct_calls(random), initialization(), dynamic_calls()] {
        sites.extend(group);
    }
    sites.extend(CONSTANTS_AND_ALLOCATION.map(|value| site("", value)));
    if !is_hidden {
        sites.extend(LAMBDAS.map(|value| site(AS_SHAPE, value)));
    }
    sites
}

fn fields(random: &mut Rng) -> Vec<Site> {
    let mut sites = Vec::new();
    for ty in &TYPES {
        let mut add =
            |setup: &str, value: &str| sites.push(site(&ty.fill_in(setup), &ty.as_integer(&ty.fill_in(value))));
        for kind in ["plain", "volatile"] {
            let value = ty.literal(random);
            add(AS_BASE, &format!("r.{kind}$Name"));
            add(&format!("OwnCell c = new OwnCell(); c.{kind}$Name = {value};"), &format!("c.{kind}$Name"));
            add("", &format!("{kind}Static$Name"));
            // Every thread stores the same value.
            add(&format!("{kind}Target$Name = {value};"), &format!("{kind}Target$Name"));
        }
        add("", "constant$Name");
        add("", "lateConstant$Name");
        add("", "OwnLazy.lazy$Name");
        add(&format!("$type[] array = new $type[3]; array[1] = {};", ty.literal(random)), "array[i & 1]");
    }
    sites
}

fn arguments(count: usize, random: &mut Rng) -> String {
    let mut argument = |ty: &super::types::Type| match ty.java {
        "int" | "long" | "float" | "double" if random.bool() => "i".to_owned(),
        _ => ty.literal(random),
    };
    parameters(count).map(&mut argument).collect::<Vec<_>>().join(", ")
}

/// Calls that become an inline cache, and then a call through a table.
fn dispatched_calls(random: &mut Rng) -> Vec<Site> {
    let mut sites = Vec::new();
    for view in VIEWS {
        for ty in &TYPES {
            let getters = ["r.getPlain$Name()", "r.getVolatile$Name()"];
            sites.extend(getters.map(|call| site(view, &ty.as_integer(&ty.fill_in(call)))));
        }
        for count in 0..=MOST_ARGUMENTS {
            sites.push(site(view, &format!("r.take{count}({})", arguments(count, random))));
        }
        sites.extend(["r.id()", "r.locked()", "r.byDefault()", "r.viaPrivate()"].map(|call| site(view, call)));
    }
    for view in ["Bare r = (Bare) o;", "Object r = o;"] {
        let calls =
            ["(r.hashCode() == System.identityHashCode(r) ? 1 : 2)", "(r.equals(o) ? 1 : 2)", "r.toString().charAt(0)"];
        sites.extend(calls.map(|call| site(&format!("CommonShape only = (CommonShape) o; {view}"), call)));
    }
    sites.push(site("OwnFace r = o instanceof OwnFace face ? face : this;", "r.viaOwnPrivate()"));
    // The JDK's classes are permanent, and some of these methods have intrinsics.
    for (setup, calls) in [
        ("List<Integer> r = ((CommonShape) o).list();", ["r.size()", "(r.isEmpty() ? 1 : 2)"]),
        ("CharSequence r = ((CommonShape) o).chars();", ["r.length()", "r.charAt(1)"]),
        ("Number r = ((CommonShape) o).number();", ["r.intValue()", "r.longValue()"]),
    ] {
        sites.extend(calls.map(|call| site(setup, call)));
    }
    sites
}

/// Calls with one possible target, some of which need no frame.
fn direct_calls(random: &mut Rng) -> Vec<Site> {
    let mut sites = Vec::new();
    for ty in &TYPES {
        let getters = ["r.finalPlain$Name()", "r.finalVolatile$Name()", "super.getPlain$Name()"];
        sites.extend(getters.map(|call| site(AS_BASE, &ty.as_integer(&ty.fill_in(call)))));
    }
    for count in 0..=MOST_ARGUMENTS {
        for method in ["r.finalTake", "staticTake", "privateTake"] {
            sites.push(site(AS_BASE, &format!("{method}{count}({})", arguments(count, random))));
        }
    }
    let intrinsics_and_natives = [
        "(long) Math.sqrt(i * 100.0)",
        "Math.max(i, 3)",
        "Long.numberOfLeadingZeros(i)",
        "Float.floatToRawIntBits(i)",
        "r.plainRef.hashCode()",
        "r.plainRef.charAt(0)",
        "r.plainRef.indexOf('x')",
        "(r.plainRef.equals(r.volatileRef) ? 1 : 2)",
        "(r.getClass() == getClass() ? 1 : 2)",
        "(Thread.holdsLock(r) ? 1 : 2)",
        "(Thread.currentThread().isAlive() ? 1 : 2)",
        "(CommonFirst.class.isInstance(r) ? 1 : 2)",
        "java.lang.reflect.Array.getLength(ints)",
        "ints.clone()[1]",
        "CommonShape.twice(i)",
        "staticLocked()",
    ];
    sites.extend(intrinsics_and_natives.map(|call| site(AS_BASE, call)));
    sites
}

/// The four instructions that must wait for another thread to finish an initializer.
fn initialization() -> Vec<Site> {
    let uses = ["new Sites();", "int read = plainStaticInt;", "scratch = 1;", "doNothing();"];
    let mut sites = Vec::from(uses.map(|statement| site(statement, "(isInitialized ? 1 : 2)")));
    sites.extend(["OwnLazy.read()", "new OwnLazy().seen"].map(|value| site("", value)));
    sites
}

fn dynamic_calls() -> Vec<Site> {
    let calls = [
        "(\"n\" + i).length()",
        "(r.plainRef + r.plainLong + r.plainChar + r.plainBoolean + r).hashCode()",
        "((ToIntFunction<CommonShape>) CommonShape::id).applyAsInt(r)",
        "((IntSupplier) r::byDefault).getAsInt()",
        "new OwnRecord(i, \"text\").toString().length()",
        "(new OwnRecord(i, \"text\").equals(new OwnRecord(1, \"text\")) ? 1 : 2)",
        "(int) CommonHandles.STATIC.invokeExact(i)",
        "(long) CommonHandles.VIRTUAL.invokeExact(r)",
        "(int) CommonHandles.INTERFACE.invokeExact((CommonShape) r)",
        "(int) CommonHandles.GETTER.invokeExact(r)",
        "(long) CommonHandles.BOUND.invoke(r)",
        "(int) CommonHandles.FIELD.getVolatile(r)",
        "(int) CommonHandles.FIELD.getAndAdd(r, 0)",
        "(CommonHandles.ELEMENT.compareAndSet(new long[1], 0, 0L, 1L) ? 1 : 2)",
    ];
    calls.map(|call| site(AS_BASE, call)).into()
}

const CONSTANTS_AND_ALLOCATION: [&str; 10] = [
    "\"a constant\".length()",
    "(\"one constant\" == \"one constant\".intern() ? 1 : 2)",
    "OwnEmpty.class.getName().length()",
    "(OwnEmpty[][].class.isArray() ? 1 : 2)",
    "(new Object() == o ? 1 : 2)",
    "(new OwnEmpty() == o ? 1 : 2)",
    "(new OwnDeep() == o ? 1 : 2)",
    "new OwnSecond().id()",
    "new OwnEmpty[i].length",
    "new OwnCell[2][i][1][1].length",
];

const LAMBDAS: [&str; 3] = [
    "((IntUnaryOperator) x -> x + 3).applyAsInt(i)",
    "((IntSupplier) () -> r.id()).getAsInt()",
    "((LongUnaryOperator) x -> x + id() + r.getPlainLong()).applyAsLong(i)",
];
