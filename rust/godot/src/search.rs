//! `FastGridSearch`: a search in flight.

use std::sync::atomic::{AtomicBool, Ordering};

use fast_grid::schedule::SharedSearch;
use fast_grid::{Agent, Cell, Map, Search, SearchStatus, Visit};
use godot::prelude::*;

use crate::agent::{AgentArg, agent_of};
use crate::convert::{self, cell, deadline, id};
use crate::engine::{Api, Deferred, Enum, Shortcut, impl_class};
use crate::error::{Error, Result, not_negative};
use crate::path::FastGridPath;
use crate::shared::Cells;

/// Who does a search's work.
#[derive(Clone, Copy, PartialEq)]
pub enum Driver {
    Caller,
    Workers,
}

#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct FastGridSearch {
    base: Base<RefCounted>,
    shortcut: Shortcut,
    pub search: SharedSearch,
    cells: Cells,
    agent: AgentArg,
    driver: Driver,
    /// Whether `completed` has been emitted for this trip.
    has_signalled: AtomicBool,
}

impl_class!(FastGridSearch);

#[godot_api]
impl FastGridSearch {
    #[signal]
    fn completed(path: Gd<FastGridPath>);
}

type This = FastGridSearch;

pub fn register() {
    let api = Api::<This>::new();
    api.enumeration::<SearchStatus>();
    api.read_only("status", "get_status()", |this: &This| {
        Enum::<This, _>::from(this.search.with(|search| search.status()))
    });
    api.getter("is_done()", This::is_done);
    api.getter("get_path()", |this: &This| Some(this.path()));
    api.getter("get_step_count()", |this: &This| this.search.with(|search| search.steps() as i64));

    api.method("step()", |this: &This| this.run(|search| search.advance(1)));
    api.method("advance(steps)", |this: &This, steps| {
        not_negative(steps).map(|steps| this.run(|search| search.advance(steps)))
    });
    api.method("advance_usec(usec)", |this: &This, usec| {
        deadline(usec).map(|deadline| this.run(|search| search.advance_until(deadline)))
    });
    api.method("finish()", |this: &This| {
        let _alive = this.to_gd();
        this.run(|search| search.advance(u64::MAX));
        Some(this.path())
    });
    api.method("cancel()", |this: &This| {
        this.search.with(Search::cancel);
        this.run(|_| true);
    });
    api.method("restart(from, to)", This::restart);
    api.method("_deliver(ticket, unused)", |this: &This, ticket, _: f64| {
        let _alive = this.to_gd();
        Deferred::release(ticket);
        this.signal_if_done();
    });

    let cells = |list: fn(&Search) -> Vec<Cell>| {
        move |this: &This| convert::ids(this.search.with(|search| list(search)).into_iter())
    };
    api.getter("get_open_cells()", cells(Search::open_cells));
    api.getter("get_closed_cells()", cells(Search::closed_cells));
    api.getter("get_current_cell()", |this: &This| {
        id(this.search.with(|search| search.current_cell().unwrap_or(search.start())))
    });
    api.getter("is_visited(cell)", |this: &This, at| this.visit(at).is_ok());
    let score = |score: fn(Visit) -> f64| {
        move |this: &This, at| this.visit(at).map_or(f64::INFINITY, score)
    };
    api.getter("get_f(cell)", score(|visit| visit.g + visit.h));
    api.getter("get_g(cell)", score(|visit| visit.g));
    api.getter("get_h(cell)", score(|visit| visit.h));
    api.getter("get_parent_cell(cell)", |this: &This, at| {
        this.visit(at).map(|visit| id(visit.parent))
    });
}

impl Driver {
    fn search(self, map: &Map, from: Vector2i, to: Vector2i, agent: &Agent) -> Search {
        let begin = if self == Self::Workers { Search::whole } else { Search::new };
        begin(map, cell(from), &[cell(to)], agent)
    }
}

impl FastGridSearch {
    pub fn start(
        cells: &Cells,
        driver: Driver,
        [from, to]: [Vector2i; 2],
        agent: AgentArg,
    ) -> Gd<Self> {
        let search =
            SharedSearch::new(driver.search(&cells.snapshot(), from, to, &agent_of(&agent)));
        let object = Gd::from_init_fn(|base| Self {
            base,
            shortcut: Shortcut::default(),
            search: search.clone(),
            cells: cells.clone(),
            agent,
            driver,
            has_signalled: false.into(),
        });
        if driver == Driver::Workers {
            Self::hand_to_workers(&object, &search);
        }
        object
    }

    fn hand_to_workers(object: &Gd<Self>, search: &SharedSearch) {
        let deliver = Deferred::keeping(object, "_deliver");
        search.run_in_background(move || deliver.call(0.0));
    }

    fn restart(&self, from: Vector2i, to: Vector2i) {
        let next = self.driver.search(&self.cells.snapshot(), from, to, &agent_of(&self.agent));
        self.search.with(|search| *search = next);
        self.has_signalled.store(false, Ordering::Relaxed);
        if self.driver == Driver::Workers {
            Self::hand_to_workers(&self.to_gd(), &self.search);
        }
    }

    fn is_done(&self) -> bool {
        self.search.with(|search| search.path().is_some())
    }

    fn path(&self) -> Gd<FastGridPath> {
        let path = self.search.with(|search| search.path().cloned());
        FastGridPath::wrap(path.unwrap_or_default(), &self.cells)
    }

    fn visit(&self, at: Vector2i) -> Result<Visit> {
        self.search.with(|search| search.visit(cell(at))).ok_or(Error::NotVisited(at))
    }

    /// Does some work, and says whether the search is done. A handler may free `self`.
    fn run(&self, work: impl FnOnce(&mut Search) -> bool) -> bool {
        let is_done = self.search.with(work);
        if is_done {
            self.after_callers_work();
        }
        is_done
    }

    /// A search on the workers signals on the main thread, whoever ends it.
    pub fn after_callers_work(&self) {
        if self.driver == Driver::Caller {
            self.signal_if_done();
        }
    }

    fn signal_if_done(&self) {
        if self.is_done() && !self.has_signalled.swap(true, Ordering::Relaxed) {
            self.to_gd().emit_signal("completed", vslice![self.path()]);
        }
    }
}
