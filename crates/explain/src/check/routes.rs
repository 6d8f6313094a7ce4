//! Whether a client can touch a class while another one is not yet initialized, and through which entry.
//!
//! The search goes backwards, from the instructions that initialize the class through their callers to an entry. It
//! avoids all code that can run only once the other class is initialized.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt;

use minijvm_classfile::bytecode::{Instruction, Invocation, instructions};
use minijvm_classfile::{Access, ClassFile, descriptor};

use super::cycles::Cycles;
use super::entries::{Entry, Way};
use super::library::{Library, Method, declared, is_interface, nesting, package_of};
use super::uses::{Site, Uses};
use crate::flow::monitors::{self, Monitor};
use crate::flow::{has_return, reachable};
use crate::naming::{dotted, internal};
use crate::record::locks::Lock;
use crate::report::{Note, Place};

/// How deep into the methods that it calls a method is searched for a use that it cannot avoid.
const CALLS_FOLLOWED: usize = 3;

/// What a client does to make a touch.
#[derive(Clone, PartialEq)]
pub(super) struct Route {
    pub entry: Entry,
    /// The method that it then calls on the object that `entry` gave it.
    pub then: Option<Entry>,
    /// The library's instruction that makes the touch, unless the entry itself does.
    pub touch: Option<Place>,
    /// Where the lock that was asked for is held.
    pub locked: Option<Place>,
    /// Whether no branch lies between the entry and the touch.
    pub is_straight: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Locking<'a> {
    Any,
    Holding(&'a Lock),
    Without(&'a Lock),
}

/// The library's code, as it can run before one class is initialized.
pub(super) struct Routes<'a> {
    library: &'a Library,
    uses: &'a Uses<'a>,
    /// That class, and all whose initialization leads to it, by internal name.
    spoilers: HashSet<String>,
    /// The offsets of a method that a run can get to without them.
    open_code: RefCell<HashMap<Method<'a>, BTreeSet<usize>>>,
    /// What earlier searches, with no regard to locks, went through without finding an entry.
    dead_ends: RefCell<HashSet<State<'a>>>,
}

/// What tells the steps of a search apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State<'a> {
    method: Method<'a>,
    has_passed_lock: bool,
    seeks_instance: bool,
}

/// A method from which the touch can be reached.
#[derive(Clone)]
struct Step<'a> {
    method: Method<'a>,
    touch: Site<'a>,
    locked: Option<Site<'a>>,
    /// Once the search has reached an instance method that a client can call, it looks for a way to get the instance.
    then: Option<Entry>,
    is_straight: bool,
}

struct Search<'a, 'r> {
    routes: &'r Routes<'a>,
    locking: Locking<'r>,
    pending: VecDeque<Step<'a>>,
    seen: HashSet<State<'a>>,
}

impl<'a> Routes<'a> {
    pub fn before(class: &str, library: &'a Library, uses: &'a Uses<'a>, cycles: &Cycles) -> Self {
        let spoilers = cycles.leading_to(class).into_iter().map(internal).collect();
        Routes { library, uses, spoilers, open_code: RefCell::default(), dead_ends: RefCell::default() }
    }

    /// A way to have `class` initialized.
    pub fn to(&self, class: &'a ClassFile, locking: Locking) -> Option<Route> {
        if let Some(entry) = self.direct_entry(class) {
            return Some(Route { entry, then: None, touch: None, locked: None, is_straight: true });
        }
        self.search(self.uses.initializing(class).iter().copied(), locking)
    }

    /// A way to have the class that this is about initialized, by a thread that holds `lock`.
    pub fn holding(&self, lock: &Lock) -> Option<Route> {
        let classes: BTreeSet<_> = self.spoilers.iter().collect();
        let sites =
            classes.into_iter().filter_map(|name| self.library.get(name)).flat_map(|it| self.uses.initializing(it));
        self.search(sites.copied(), Locking::Holding(lock))
    }

    fn search(&self, touches: impl Iterator<Item = Site<'a>>, locking: Locking) -> Option<Route> {
        let mut search = Search { routes: self, locking, pending: VecDeque::new(), seen: HashSet::new() };
        for touch in touches {
            search.arrive(touch, &Step { method: touch.method, touch, locked: None, then: None, is_straight: true });
        }
        while let Some(step) = search.pending.pop_front() {
            if let Some(entry) = search.expand(&step) {
                let place = |site: Site| site.method.place(site.offset);
                let (touch, locked) = (Some(place(step.touch)), step.locked.map(place));
                return Some(Route { entry, then: step.then, touch, locked, is_straight: step.is_straight });
            }
        }
        if matches!(locking, Locking::Any) {
            self.dead_ends.borrow_mut().extend(search.seen);
        }
        None
    }

    fn direct_entry(&self, class: &ClassFile) -> Option<Entry> {
        // An inner class needs an instance of its outer one.
        let is_inner = nesting(class).next().is_some_and(|nested| !nested.access.contains(Access::STATIC));
        let is_in_a_program = package_of(class.name()).is_empty();
        // `new` initializes the class before its arguments are evaluated, and a call does so after.
        let takes_arguments_first = |entry: &Entry| entry.way == Way::Call || is_inner;
        let mut entries = self.library.direct_entries(class).into_iter();
        entries.find(|it| is_in_a_program || !(takes_arguments_first(it) && self.takes_a_spoiler(&it.descriptor)))
    }

    fn is_spoiler(&self, class: &str) -> bool {
        self.spoilers.contains(class) || self.library.ancestry(class).any(|it| self.spoilers.contains(it.name()))
    }

    /// An object of an interface need not have initialized it.
    fn has_spoiled_instances(&self, class: &str) -> bool {
        self.library.get(class).is_some_and(|file| !is_interface(file)) && self.is_spoiler(class)
    }

    fn takes_a_spoiler(&self, descriptor: &str) -> bool {
        let mut objects = descriptor::parameters(descriptor).filter(|parameter| parameter.starts_with('L'));
        descriptor.starts_with('(') && objects.any(|it| self.has_spoiled_instances(descriptor::class_name(it)))
    }

    pub fn is_open(&self, Site { method, offset, .. }: Site<'a>) -> bool {
        if self.is_spoiler(method.file.name()) || self.takes_a_spoiler(method.descriptor()) {
            return false;
        }
        let mut open_code = self.open_code.borrow_mut();
        open_code.entry(method).or_insert_with(|| self.open_offsets(method, CALLS_FOLLOWED)).contains(&offset)
    }

    fn open_offsets(&self, method: Method, depth: usize) -> BTreeSet<usize> {
        method.code().map(|code| reachable(&code, 0, |it| self.spoils(method.file, it, depth))).unwrap_or_default()
    }

    /// Whether the class is sure to be initialized once `instruction` has run.
    fn spoils(&self, file: &ClassFile, instruction: Instruction, depth: usize) -> bool {
        use Instruction::*;
        let pool = file.pool();
        match instruction {
            New(index) => pool.class_name(index).is_some_and(|class| self.is_spoiler(class)),
            GetStatic(index) | PutStatic(index) | Invoke(Invocation::Static, index) => {
                let Some(named) = pool.member(index) else { return false };
                let Some(file) = self.library.declaring(named) else { return self.is_spoiler(named.class) };
                let callee = declared(file, named.name, named.descriptor).map(|member| Method { file, member });
                let never_returns_clean = |callee: Method| {
                    callee.code().is_some_and(|code| !has_return(&code, &self.open_offsets(callee, depth - 1)))
                };
                self.is_spoiler(file.name()) || (depth > 0 && callee.is_some_and(never_returns_clean))
            }
            GetField(index) | PutField(index) | Invoke(_, index) => {
                pool.member(index).is_some_and(|named| self.has_spoiled_instances(named.class))
            }
            _ => false,
        }
    }
}

impl<'a> Search<'a, '_> {
    /// Goes on from `site`, which leads to the method of `from`.
    fn arrive(&mut self, site: Site<'a>, from: &Step<'a>) {
        let mut step = Step { method: site.method, ..from.clone() };
        match self.locking {
            Locking::Holding(_) if step.locked.is_none() && site.is_deferred => return,
            Locking::Holding(lock) if step.locked.is_none() => step.locked = holds(site, lock).then_some(site),
            Locking::Without(lock) if step.then.is_none() && holds(site, lock) => return,
            _ => {}
        }
        if self.routes.is_open(site) {
            step.is_straight &= has_no_branch_before(site);
            self.add(step);
        }
    }

    fn add(&mut self, step: Step<'a>) {
        let state =
            State { method: step.method, has_passed_lock: step.locked.is_some(), seeks_instance: step.then.is_some() };
        let is_dead_end = matches!(self.locking, Locking::Any) && self.routes.dead_ends.borrow().contains(&state);
        if !is_dead_end && self.seen.insert(state) {
            self.pending.push_back(step);
        }
    }

    /// The entry that the step's method is, or else nothing, with the methods that lead to it added.
    fn expand(&mut self, step: &Step<'a>) -> Option<Entry> {
        let (Routes { library, uses, .. }, method) = (self.routes, step.method);
        let is_complete = step.locked.is_some() || !matches!(self.locking, Locking::Holding(_));
        if method.name() == "<clinit>" {
            // An initializer has had a run of its own, which showed what it touches. Here it only makes the instance.
            step.then.as_ref()?;
            uses.initializing(method.file).iter().for_each(|&site| self.arrive(site, step));
            return self.routes.direct_entry(method.file);
        }
        let is_in_a_program = package_of(method.file.name()).is_empty();
        if is_complete
            && (!method.needs_an_instance() || is_in_a_program)
            && let Some(entry) = library.entry(method.file, method.member)
        {
            return Some(entry);
        }
        let on_an_instance =
            if is_complete && method.needs_an_instance() { library.instance_entry(method) } else { None };
        if let Some(entry) = &on_an_instance {
            if is_interface(method.file) {
                return library.direct_entries(method.file).into_iter().find(|it| it.way == Way::Extend);
            }
            let then = Some(step.then.as_ref().unwrap_or(entry).clone());
            for constructor in Method::all(method.file).filter(|it| it.is_constructor()) {
                if !self.routes.takes_a_spoiler(constructor.descriptor()) {
                    self.add(Step { method: constructor, then: then.clone(), ..step.clone() });
                }
            }
        }
        // A lock is held across a call only if the callee is certain.
        let overridden = method.needs_an_instance() && is_complete && on_an_instance.is_none();
        uses.calling(method, overridden).into_iter().for_each(|site| self.arrive(site, step));
        None
    }
}

fn has_no_branch_before(site: Site) -> bool {
    let code = site.method.code().into_iter().flat_map(|code| instructions(code.bytecode));
    code.take_while(|&(offset, _)| offset < site.offset).all(|(_, it)| it.targets().next().is_none())
}

fn holds(Site { method, offset, .. }: Site, lock: &Lock) -> bool {
    monitors::held_at(method.file, method.member, offset).into_iter().any(|monitor| match monitor {
        Monitor::Class(class) => lock.field.is_none() && lock.class == dotted(class),
        Monitor::Static { class, field } => lock.field.as_deref() == Some(field) && lock.class == dotted(class),
        Monitor::This => lock.is_singleton && lock.class == dotted(method.file.name()),
    })
}

impl Route {
    /// Says how the entry gets to `class`, if it does not name it.
    pub fn note(&self, class: &str) -> Option<Note> {
        let touch = self.touch.as_ref()?;
        Some(Note::new(format!("a client reaches {class} through {}", touch.method_name()), &self.touch))
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.entry)?;
        self.then.iter().try_for_each(|then| write!(f, ", then {}", then.member()))
    }
}
