//! `FastGridSearch` and `FastGridWorldSearch`: a search in flight.

use std::sync::Arc;

use fast_grid::{Place, Search, SearchStatus, Visit};
use godot::prelude::*;

use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::task::{self, Task, Work};
use crate::classes::path::{Answer, FastGridPath, FastGridWorldPath, PathClass};
use crate::ffi::{Api, Enum, Shortcut, impl_class};
use crate::support::cells::{Id, Live};
use crate::support::convert::ids_of;
use crate::support::error::Error;

/// What it takes to begin another trip.
pub struct Traveller {
    pub live: Arc<dyn Live>,
    pub agent: AgentArg,
}

impl Traveller {
    fn search(&self, [from, to]: [Place; 2], is_on_workers: bool) -> Search {
        let begin = if is_on_workers { Search::whole_in_world } else { Search::in_world };
        begin(self.live.world(), from, &[to], &agent_of(&self.agent))
    }
}

pub trait SearchClass: Task<Job = Search> {
    type Path: PathClass;

    fn traveller(&self) -> &Traveller;

    fn of(search: Search, traveller: Traveller) -> Gd<Self>;

    fn start(traveller: Traveller, ends: [Place; 2], is_on_workers: bool) -> Gd<Self> {
        let object = Self::of(traveller.search(ends, is_on_workers), traveller);
        object.bind().begin_again(is_on_workers);
        object
    }

    fn path(&self) -> Gd<Self::Path> {
        let path = self.with(|search| search.path().cloned());
        Self::Path::of(Answer::new(
            path.unwrap_or_default(),
            Arc::downgrade(&self.traveller().live),
        ))
    }
}

macro_rules! search_class {
    ($class:ident, $path:ident) => {
        #[derive(GodotClass)]
        #[class(base = RefCounted, no_init, tool)]
        pub struct $class {
            base: Base<RefCounted>,
            shortcut: Shortcut,
            work: Work<Search>,
            traveller: Traveller,
        }

        impl_class!($class);

        #[godot_api]
        impl $class {
            #[signal]
            fn completed(path: Gd<$path>);
        }

        impl Task for $class {
            type Job = Search;

            fn work(&self) -> &Work<Search> {
                &self.work
            }

            fn object(&self) -> Gd<Self> {
                self.to_gd()
            }

            fn outcome(&self) -> Vec<Variant> {
                vec![self.path().to_variant()]
            }
        }

        impl SearchClass for $class {
            type Path = $path;

            fn traveller(&self) -> &Traveller {
                &self.traveller
            }

            fn of(search: Search, traveller: Traveller) -> Gd<Self> {
                let (shortcut, work) = (Shortcut::default(), Work::new(search));
                Gd::from_init_fn(|base| Self { base, shortcut, work, traveller })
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

fn register_class<C: SearchClass>() {
    let api = Api::<C>::new();
    api.enumeration::<SearchStatus>();
    api.read_only("status", "get_status()", |this: &C| {
        Enum::<C, _>::from(this.with(|search| search.status()))
    });
    task::register(&api);
    api.getter("get_path()", |this: &C| Some(this.path()));
    api.timed(0).method("step()", |this: &C| this.run(|search| search.advance(1)));
    api.timed(0).method("finish()", |this: &C| {
        let _alive = this.object();
        this.run(|search| search.advance(u64::MAX));
        Some(this.path())
    });
    api.timed(1).method("restart(from, to)", |this: &C, from: IdOf<C>, to: IdOf<C>| {
        let next = this.traveller().search([from, to].map(Id::place), this.is_on_workers());
        this.with(|search| *search = next);
        this.begin_again(this.is_on_workers());
    });

    let cells = |list: fn(&Search) -> Vec<Place>| {
        move |this: &C| ids_of::<IdOf<C>>(this.with(|search| list(search)).into_iter())
    };
    api.getter("get_open_cells()", cells(Search::open_places));
    api.getter("get_closed_cells()", cells(Search::closed_places));
    api.getter("get_current_cell()", |this: &C| {
        IdOf::<C>::of(this.with(|search| search.current_place()))
    });
    let visit = |this: &C, at: IdOf<C>| this.with(|search| search.visit_place(at.place()));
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
