//! `FastGridSearch` and `FastGridWorldSearch`: a search in flight.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fast_grid::schedule::SharedSearch;
use fast_grid::{Place, Search, SearchStatus, Visit};
use godot::prelude::*;

use crate::agent::{AgentArg, agent_of};
use crate::convert::{deadline, ids_of};
use crate::engine::{Api, Counted, Deferred, Enum, Shortcut, impl_class};
use crate::error::{Error, Result, not_negative};
use crate::path::{Answer, FastGridPath, FastGridWorldPath, PathClass};
use crate::space::{Id, Live};

/// Who does a search's work.
#[derive(Clone, Copy, PartialEq)]
pub enum Driver {
    Caller,
    Workers,
}

pub struct Flight {
    search: SharedSearch,
    live: Arc<dyn Live>,
    agent: AgentArg,
    driver: Driver,
    /// Whether `completed` has been emitted for this trip.
    has_signalled: AtomicBool,
}

pub trait SearchClass: Counted {
    type Path: PathClass;

    fn flight(&self) -> &Flight;

    fn of(flight: Flight) -> Gd<Self>;

    fn object(&self) -> Gd<Self>;

    fn start(live: Arc<dyn Live>, driver: Driver, ends: [Place; 2], agent: AgentArg) -> Gd<Self> {
        let search = SharedSearch::new(driver.search(&*live, ends, &agent));
        let object = Self::of(Flight {
            search: search.clone(),
            live,
            agent,
            driver,
            has_signalled: false.into(),
        });
        driver.hand_over(&object, &search);
        object
    }
}

macro_rules! search_class {
    ($class:ident, $path:ident) => {
        #[derive(GodotClass)]
        #[class(base = RefCounted, no_init, tool)]
        pub struct $class {
            base: Base<RefCounted>,
            shortcut: Shortcut,
            flight: Flight,
        }

        impl_class!($class);

        #[godot_api]
        impl $class {
            #[signal]
            fn completed(path: Gd<$path>);
        }

        impl SearchClass for $class {
            type Path = $path;

            fn flight(&self) -> &Flight {
                &self.flight
            }

            fn of(flight: Flight) -> Gd<Self> {
                Gd::from_init_fn(|base| Self { base, shortcut: Shortcut::default(), flight })
            }

            fn object(&self) -> Gd<Self> {
                self.to_gd()
            }
        }
    };
}

search_class!(FastGridSearch, FastGridPath);
search_class!(FastGridWorldSearch, FastGridWorldPath);

type IdOf<C> = <<C as SearchClass>::Path as PathClass>::Id;

pub fn register() {
    register_class::<FastGridSearch>();
    register_class::<FastGridWorldSearch>();
}

fn with<C: SearchClass, R>(this: &C, call: impl FnOnce(&mut Search) -> R) -> R {
    this.flight().search.with(call)
}

fn register_class<C: SearchClass>() {
    let api = Api::<C>::new();
    api.enumeration::<SearchStatus>();
    api.read_only("status", "get_status()", |this: &C| {
        Enum::<C, _>::from(with(this, |search| search.status()))
    });
    api.getter("is_done()", is_done::<C>);
    api.getter("get_path()", |this: &C| Some(path(this)));
    api.getter("get_step_count()", |this: &C| with(this, |search| search.steps() as i64));

    api.method("step()", |this: &C| run(this, |search| search.advance(1)));
    api.method("advance(steps)", |this: &C, steps| {
        not_negative(steps).map(|steps| run(this, |search| search.advance(steps)))
    });
    api.method("advance_usec(usec)", |this: &C, usec| {
        deadline(usec).map(|deadline| run(this, |search| search.advance_until(deadline)))
    });
    api.method("finish()", |this: &C| {
        let _alive = this.object();
        run(this, |search| search.advance(u64::MAX));
        Some(path(this))
    });
    api.method("cancel()", |this: &C| {
        with(this, Search::cancel);
        run(this, |_| true);
    });
    api.method("restart(from, to)", restart::<C>);
    api.method("_deliver(ticket)", |this: &C, ticket| {
        let _alive = this.object();
        Deferred::release(ticket);
        signal_if_done(this);
    });

    let cells = |list: fn(&Search) -> Vec<Place>| {
        move |this: &C| ids_of::<IdOf<C>>(with(this, |search| list(search)).into_iter())
    };
    api.getter("get_open_cells()", cells(Search::open_places));
    api.getter("get_closed_cells()", cells(Search::closed_places));
    api.getter("get_current_cell()", |this: &C| {
        IdOf::<C>::of(with(this, |search| search.current_place()))
    });
    let visit = |this: &C, at: IdOf<C>| with(this, |search| search.visit_place(at.place()));
    api.getter("is_visited(cell)", move |this: &C, at| visit(this, at).is_some());
    let score =
        |score: fn(Visit) -> f64| move |this: &C, at| visit(this, at).map_or(f64::INFINITY, score);
    api.getter("get_f(cell)", score(|visit| visit.g + visit.h));
    api.getter("get_g(cell)", score(|visit| visit.g));
    api.getter("get_h(cell)", score(|visit| visit.h));
    api.getter("get_parent_cell(cell)", move |this: &C, at: IdOf<C>| {
        let visit = visit(this, at).ok_or_else(|| Error::NotVisited(at.to_variant().to_string()));
        visit.map(|visit| IdOf::<C>::of(Place { cell: visit.parent, floor: visit.parent_floor }))
    });
}

impl Driver {
    fn search(self, live: &dyn Live, [from, to]: [Place; 2], agent: &AgentArg) -> Search {
        let begin = if self == Self::Workers { Search::whole_in_world } else { Search::in_world };
        begin(live.world(), from, &[to], &agent_of(agent))
    }

    fn hand_over(self, object: &Gd<impl GodotClass>, search: &SharedSearch) {
        if self == Self::Workers {
            let deliver = Deferred::keeping(object, "_deliver");
            search.run_in_background(move || deliver.call(None));
        }
    }
}

fn restart<C: SearchClass>(this: &C, from: IdOf<C>, to: IdOf<C>) {
    let Flight { search, live, agent, driver, has_signalled } = this.flight();
    let next = driver.search(&**live, [from, to].map(Id::place), agent);
    search.with(|search| *search = next);
    has_signalled.store(false, Ordering::Relaxed);
    driver.hand_over(&this.object(), search);
}

fn is_done<C: SearchClass>(this: &C) -> bool {
    with(this, |search| search.path().is_some())
}

fn path<C: SearchClass>(this: &C) -> Gd<C::Path> {
    let path = with(this, |search| search.path().cloned());
    C::Path::of(Answer::new(path.unwrap_or_default(), Arc::downgrade(&this.flight().live)))
}

/// Does some work, and says whether the search is done. A handler may free `this`.
fn run<C: SearchClass>(this: &C, work: impl FnOnce(&mut Search) -> bool) -> bool {
    let is_done = with(this, work);
    if is_done {
        after_callers_work(this);
    }
    is_done
}

/// A search on the workers signals on the main thread, whoever ends it.
fn after_callers_work<C: SearchClass>(this: &C) {
    if this.flight().driver == Driver::Caller {
        signal_if_done(this);
    }
}

fn signal_if_done<C: SearchClass>(this: &C) {
    if is_done(this) && !this.flight().has_signalled.swap(true, Ordering::Relaxed) {
        this.object().upcast::<Object>().emit_signal("completed", vslice![path(this)]);
    }
}

/// A search of either class.
pub enum AnySearch {
    OnMap(Gd<FastGridSearch>),
    InWorld(Gd<FastGridWorldSearch>),
}

impl AnySearch {
    pub fn of(object: Gd<RefCounted>) -> Result<Self> {
        let found =
            object.try_cast().map(Self::OnMap).or_else(|other| other.try_cast().map(Self::InWorld));
        found.map_err(|other| Error::NotASearch(other.get_class().to_string()))
    }

    pub fn shared(&self) -> SharedSearch {
        match self {
            Self::OnMap(object) => object.bind().flight.search.clone(),
            Self::InWorld(object) => object.bind().flight.search.clone(),
        }
    }

    pub fn after_callers_work(&self) {
        match self {
            Self::OnMap(object) => after_callers_work(&*object.bind()),
            Self::InWorld(object) => after_callers_work(&*object.bind()),
        }
    }
}
