//! Writes the program that `FreshCode.java` runs: the class `Sites`, with a sample of the sites, and those it uses.

use fastrand::Rng;

use super::classes::{self, DEPTH, RECEIVERS, members, methods_with_arguments, shape_members};
use super::sites::{self, Site};

const IMPORTS: &str = "import java.lang.invoke.*;\nimport java.util.*;\nimport java.util.function.*;\n\n";

/// A small class is quick to define, which leaves the time for racing.
const TYPE_TESTS: usize = 8;
const OTHER_SITES: usize = 50;

/// Ways to use a `$value`. They give its instructions different modes, and different neighbours to fuse with.
const USES: [&str; 9] = [
    "sum += $value;",
    "sum = sum * 31 + $value;",
    "count += (int) $value;",
    "count = (count + 1 ^ (int) $value) & 0xFFFFF;",
    "if ($value > i) count++; else sum++;",
    "if ($value != 1) count += 3;",
    "ints[i & 3] += (int) $value;",
    "count += ints[(int) $value & 3];",
    "{ long kept = $value; sum ^= kept << 3; sum += kept >>> 5; }",
];

/// The name and the text of each source file.
pub fn generate(is_hidden: bool, random: &mut Rng) -> Vec<(String, String)> {
    let mut declarations = classes::declarations(random);
    declarations.push(("Sites".into(), sites_class(is_hidden, random)));
    declarations.into_iter().map(|(name, text)| (format!("{name}.java"), format!("{IMPORTS}public {text}\n"))).collect()
}

fn sample(mut sites: Vec<Site>, count: usize, random: &mut Rng) -> Vec<Site> {
    random.shuffle(&mut sites);
    sites.truncate(count);
    sites
}

fn sites_class(is_hidden: bool, random: &mut Rng) -> String {
    let mut sites = sample(sites::type_tests(), TYPE_TESTS, random);
    sites.extend(sample(sites::others(is_hidden, random), OTHER_SITES, random));
    let names: String = sites.iter().map(|site| format!("{:?},\n", format!("{} {}", site.setup, site.value))).collect();
    let cases: String = (0..sites.len()).map(|index| format!("case {index}: return site{index}(o);\n")).collect();
    let methods: String = sites.iter().enumerate().map(|(index, site)| site_method(index, site, random)).collect();
    let receivers: String = RECEIVERS.map(|name| format!("new {name}(), ")).concat();
    let statics = members(
        "static $type plainStatic$Name = $value, plainTarget$Name;
        static volatile $type volatileStatic$Name = $value, volatileTarget$Name;
        static final $type constant$Name = plainStatic$Name, lateConstant$Name;",
        random,
    );
    let late_stores = members("lateConstant$Name = $value;", random);
    let shape = shape_members(random);
    let static_methods = methods_with_arguments("static", "staticTake", random);
    let private_methods = methods_with_arguments("private", "privateTake", random);
    format!(
        "class Sites extends CommonBase implements Probe, OwnFace {{
{statics}static int scratch;
boolean isInitialized;

static {{
    Sites probe = new Sites();
    FreshCode.duringInitialization.accept(probe);
{late_stores}    probe.isInitialized = true;
}}

static void doNothing() {{ }}
static synchronized int staticLocked() {{ return 4; }}
{shape}{static_methods}{private_methods}
public String[] names() {{ return new String[] {{\n{names}}}; }}
public int typeTests() {{ return {TYPE_TESTS}; }}
public Object[] shapes() {{ return new Object[] {{ {receivers}this }}; }}
public Object[] otherObjects() {{
    return new Object[] {{
        null, null, null, \"text\", new CommonDeep2(), new CommonDeep{DEPTH}(), new OwnDeep(),
        new int[0], new long[0][], new OwnFirst[0], new CommonDeep{DEPTH}[0],
    }};
}}

public long run(int site, Object o) {{
    try {{
        switch (site) {{\n{cases}default: throw new AssertionError(site);
        }}
    }} catch (RuntimeException | Error e) {{
        throw e;
    }} catch (Throwable e) {{
        throw new AssertionError(e);
    }}
}}

{methods}}}"
    )
}

/// The loop is tight, so that a thread is likely to be at the very instruction that another rewrites.
fn site_method(index: usize, site: &Site, random: &mut Rng) -> String {
    let (setup, turns) = (&site.setup, random.u8(4..24));
    let uses: String = (0..random.u8(1..=4))
        .map(|_| format!("        {}\n", USES[random.usize(..USES.len())].replace("$value", &site.value)))
        .collect();
    format!(
        "long site{index}(Object o) throws Throwable {{
    long sum = 0;
    int count = 0;
    int[] ints = {{1, 2, 3, 4}};
    {setup}
    for (int i = 0; i < {turns}; i++) {{
{uses}    }}
    return sum + count + ints[0] + ints[1] + ints[2] + ints[3];
}}\n\n"
    )
}
