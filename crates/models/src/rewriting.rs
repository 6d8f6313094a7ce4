//! Threads run instructions while others rewrite them. A runner reads what the handler of each opcode would.

use crate::code::Operation::{self, *};
use crate::code::{Cell, CodeView, FUSED, Mode, Opcode, Origin, Patcher, Rewrite};
use crate::{Plain, explore, race};

struct Method {
    cells: [Cell; 2],
    origins: [Origin; 2],
    patcher: Patcher,
    /// What an operand points to.
    metadata: Plain,
}

impl Method {
    /// Two unresolved instructions, or one call of two cells.
    fn new(is_call: bool) -> Method {
        let opcode = Unresolved.opcode();
        let origin = |context| Origin { opcode, source: 0, bci: 0, context, accumulated: [0; 2], unstored: [false; 2] };
        let origins = [origin(0), origin(if is_call { Origin::CONTINUATION } else { 0 })];
        let method =
            Method { cells: Default::default(), origins, patcher: Patcher::new(true), metadata: Plain::default() };
        (0..if is_call { 1 } else { 2 }).for_each(|index| method.revise(index, Rewrite::to(opcode)));
        method
    }

    fn view(&self) -> CodeView<'_> {
        CodeView { cells: &self.cells, origins: &self.origins }
    }

    fn resolve(&self, index: usize, rewrite: Rewrite) {
        self.patcher.resolve(self.view(), index, rewrite);
    }

    fn revise(&self, index: usize, rewrite: Rewrite) {
        self.patcher.revise(self.view(), index, rewrite);
    }

    /// The operations that a dispatch at the first instruction runs.
    fn dispatch(&self) -> Vec<Operation> {
        let opcode = self.cells[0].opcode();
        let parts =
            usize::from(opcode.0).checked_sub(Opcode::PLAIN).map_or(vec![opcode], |fused| FUSED[fused].to_vec());
        parts.into_iter().map(Opcode::operation).collect()
    }
}

/// Two field reads that have a fused handler.
fn fused_pair() -> [Opcode; 2] {
    let is_read = |opcode: &Opcode| matches!(opcode.operation(), GetRef | GetInt);
    FUSED.iter().find_map(|&parts| <[Opcode; 2]>::try_from(parts).ok().filter(|pair| pair.iter().all(is_read))).unwrap()
}

#[test]
fn a_fused_handler_sees_the_operands_that_two_other_threads_resolved() {
    const OFFSETS: [u32; 2] = [12, 16];
    fn resolve<const INDEX: usize>(method: &Method) {
        method.resolve(INDEX, Rewrite::to(fused_pair()[INDEX]).x(OFFSETS[INDEX]));
    }
    fn run(method: &Method) {
        for (index, operation) in method.dispatch().into_iter().enumerate() {
            assert!(operation == Unresolved || method.cells[index].x() == OFFSETS[index]);
        }
    }
    explore(4, || assert_eq!(race(Method::new(false), &[resolve::<0>, resolve::<1>, run]).dispatch().len(), 2));
}

const CLASSES: [u32; 2] = [0x100, 0x200];
const TARGETS: [u64; 2] = [0x1_0000_0001, 0x2_0000_0002];
const INTERFACE: u32 = 0x300;
const TABLE_INDEX: u16 = 7;

fn cache<const RECEIVER: usize>(call: &Method) {
    call.resolve(0, Rewrite::to(CallCached.with(Mode(1))).xy(TARGETS[RECEIVER]).guard(CLASSES[RECEIVER]));
}

fn generalize(call: &Method) {
    call.revise(0, Rewrite::to(CallInterface.with(Mode(1))).number(TABLE_INDEX).guard(INTERFACE));
}

/// It reads in both orders, since nothing may depend on which comes first.
fn call(call: &Method) {
    let [first, second] = &call.cells;
    let target = || u64::from(first.x()) | u64::from(first.y()) << 32;
    match call.dispatch()[0] {
        CallCached => {
            let (before, guard, after) = (target(), second.y(), target());
            match CLASSES.iter().position(|&class| class == guard) {
                Some(receiver) => assert_eq!([before, after], [TARGETS[receiver]; 2]),
                None => assert_eq!(guard, INTERFACE),
            }
        }
        CallInterface => assert_eq!((first.number(), second.y()), (TABLE_INDEX, INTERFACE)),
        operation => assert_eq!(operation, Unresolved),
    }
}

#[test]
fn an_inline_cache_that_hits_has_its_receivers_target_while_a_second_type_arrives() {
    explore(4, || assert_eq!(race(Method::new(true), &[cache::<0>, generalize, call]).dispatch(), [CallInterface]));
}

#[test]
fn two_threads_that_fill_one_cache_never_mix_their_operands() {
    explore(4, || assert_eq!(race(Method::new(true), &[cache::<0>, cache::<1>, call]).dispatch(), [CallCached]));
}

#[test]
fn a_guarded_instruction_keeps_its_operands_as_it_takes_its_final_form() {
    fn read_static() -> Rewrite {
        Rewrite::to(GetStaticInt.opcode()).x(0x400).y(24)
    }
    fn initialize(method: &Method) {
        method.patcher.resolve_behind(Guarded, method.view(), 0, read_static());
    }
    fn run(method: &Method) {
        let (operation, cell) = (method.dispatch()[0], &method.cells[0]);
        assert!(operation == Unresolved || (cell.x(), cell.y()) == (0x400, 24));
        assert!(operation != Guarded || cell.number() == GetStaticInt.opcode().0);
    }
    explore(4, || {
        let method = race(Method::new(false), &[initialize, |method| method.resolve(0, read_static()), run]);
        assert_eq!(method.dispatch(), [GetStaticInt]);
    });
}

#[test]
fn a_cast_that_learns_its_class_sees_that_class_whole() {
    const VOID: u32 = 0x500;
    fn load_class(method: &Method) {
        method.metadata.add(1);
        method.revise(0, Rewrite::to(CheckCast.opcode()).x(CLASSES[0]));
    }
    fn cast(method: &Method) {
        assert_eq!(method.dispatch(), [CheckCast]);
        assert!(method.cells[0].revised_x() == VOID || method.metadata.get() == 1);
    }
    explore(4, || {
        let method = Method::new(false);
        method.resolve(0, Rewrite::to(CheckCast.opcode()).x(VOID));
        race(method, &[load_class, cast]);
    });
}
