/// Why a call from a script was refused. It is logged after the name of the call.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Core(#[from] fast_grid::Error),
    #[error("{value} is not a {name}; use a constant from {first} to {last}")]
    BadEnum { value: i64, name: &'static str, first: &'static str, last: &'static str },
    #[error("{0} cells are more than the {max} that one call can list; ask for a smaller region", max = crate::astar_grid::MOST_POINT_DATA)]
    TooManyCells(usize),
}

pub type Result<T> = std::result::Result<T, Error>;
