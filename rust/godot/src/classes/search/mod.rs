//! `FastGridSearch` and `FastGridWorldSearch`: a path search that can be paused and inspected.

use std::marker::PhantomData;
use std::sync::Arc;

use fast_grid::{Place, Search, SearchStatus, Visit};
use godot::prelude::*;

use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::task::{self, Task, Work};
use crate::classes::path::{FastGridPath, FastGridWorldPath, PathClass};
use crate::ffi::{Api, Class, Enum, GetState, class};
use crate::support::cells::{CellId, CellSource};
use crate::support::convert::ids_of;
use crate::support::error::Error;

class!(FastGridSearch(SearchState<FastGridPath>): RefCounted, no_init);
class!(FastGridWorldSearch(SearchState<FastGridWorldPath>): RefCounted, no_init);

#[godot_api]
impl FastGridSearch {
    #[signal]
    fn completed(path: Gd<FastGridPath>);
}

#[godot_api]
impl FastGridWorldSearch {
    #[signal]
    fn completed(path: Gd<FastGridWorldPath>);
}

/// The state of a search whose result is a `P`.
pub struct SearchState<P> {
    work: Work<Search>,
    pub source: Arc<dyn CellSource>,
    /// `restart()` reads the agent's settings again.
    agent: AgentArg,
    path_class: PhantomData<P>,
}

impl<P: PathClass> Task for SearchState<P> {
    type Job = Search;

    fn work(&self) -> &Work<Search> {
        &self.work
    }

    fn outcome(&self) -> Vec<Variant> {
        vec![self.path().to_variant()]
    }
}

impl<P: PathClass> SearchState<P> {
    fn path(&self) -> Gd<P> {
        let path = self.with(|search| search.path().cloned());
        P::wrap(path.unwrap_or_default(), self.source.clone())
    }
}

fn new_search(
    source: &dyn CellSource,
    agent: &AgentArg,
    [from, to]: [Place; 2],
    is_on_workers: bool,
) -> Search {
    let begin = if is_on_workers { Search::whole_in_world } else { Search::in_world };
    begin(source.world(), from, &[to], &agent_of(agent))
}

/// Creates an object of either search class. With `is_on_workers`, the search starts running.
pub fn start<C: Class<Base = RefCounted, State = SearchState<P>>, P: PathClass>(
    source: Arc<dyn CellSource>,
    agent: AgentArg,
    ends: [Place; 2],
    is_on_workers: bool,
) -> Gd<C> {
    let search = new_search(&*source, &agent, ends, is_on_workers);
    let object = C::create(|object| SearchState {
        work: Work::new(object, search),
        source,
        agent,
        path_class: PhantomData,
    });
    object.state().restart_work(is_on_workers);
    object
}

pub fn register() {
    register_class::<FastGridSearch, _>();
    register_class::<FastGridWorldSearch, _>();
}

fn register_class<C: Class<State = SearchState<P>>, P: PathClass>() {
    let api = Api::<C>::new();
    api.enumeration::<SearchStatus>();
    api.read_only("status", "get_status()", |this: &SearchState<P>| {
        Enum::<C, _>::from(this.with(|search| search.status()))
    });
    task::register(&api);
    api.getter("get_path()", |this: &SearchState<P>| Some(this.path()));
    api.timed(0).method("step()", |this: &SearchState<P>| this.run(|search| search.advance(1)));
    api.timed(0).method("finish()", |this: &SearchState<P>| {
        this.run(|search| search.advance(u64::MAX));
        Some(this.path())
    });
    api.timed(1).method(
        "restart(from, to)",
        |this: &SearchState<P>, from: P::CellId, to: P::CellId| {
            let next = new_search(
                &*this.source,
                &this.agent,
                [from, to].map(CellId::place),
                this.is_on_workers(),
            );
            this.with(|search| *search = next);
            this.restart_work(this.is_on_workers());
        },
    );

    let cells = |list: fn(&Search) -> Vec<Place>| {
        move |this: &SearchState<P>| {
            ids_of::<P::CellId>(this.with(|search| list(search)).into_iter())
        }
    };
    api.getter("get_open_cells()", cells(Search::open_places));
    api.getter("get_closed_cells()", cells(Search::closed_places));
    api.getter("get_current_cell()", |this: &SearchState<P>| {
        P::CellId::of(this.with(|search| search.current_place()))
    });
    let visit =
        |this: &SearchState<P>, at: P::CellId| this.with(|search| search.visit_place(at.place()));
    api.getter("is_visited(cell)", move |this: &SearchState<P>, at| visit(this, at).is_some());
    let score = |score: fn(Visit) -> f64| {
        move |this: &SearchState<P>, at| visit(this, at).map_or(f64::INFINITY, score)
    };
    api.getter("get_f(cell)", score(|visit| visit.g + visit.h));
    api.getter("get_g(cell)", score(|visit| visit.g));
    api.getter("get_h(cell)", score(|visit| visit.h));
    api.getter("get_parent_cell(cell)", move |this: &SearchState<P>, at: P::CellId| {
        let visit = visit(this, at).ok_or_else(|| Error::NotVisited(at.to_variant().to_string()));
        visit.map(|visit| P::CellId::of(Place { cell: visit.parent, floor: visit.parent_floor }))
    });
}
