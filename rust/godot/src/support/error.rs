/// Why a call from a script was refused. It is logged after the name of the call.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Core(#[from] fast_grid::Error),
    #[error(transparent)]
    BadEnum(#[from] crate::ffi::BadEnum),
    #[error("{0} cells are more than the {1} that one call can list; ask for a smaller region")]
    TooManyCells(usize, usize),
    #[error("{0} is negative; use a number from 0 up")]
    Negative(i64),
    #[error("the argument is null; pass {0}")]
    Null(&'static str),
    #[error("a {0} is of no use here; pass {1}")]
    WrongClass(String, &'static str),
    #[error("{0} is no dictionary; pass {1} as one, or null")]
    NotADictionary(String, &'static str),
    #[error("there is no option {0}; use one of {1}")]
    NoSuchOption(String, String),
    #[error("{name} is {value}; make it {kind}")]
    BadOption { name: String, value: String, kind: &'static str },
    #[error("the file {0:?} {1}")]
    BadFile(String, String),
    /// With the cure.
    #[error("{0}")]
    SetUp(String),
    #[error("{name}[{index}] is {value}, which is no {kind}; pass an array of {kind}")]
    BadElement { name: &'static str, index: usize, value: String, kind: &'static str },
    #[error("{given} values are more than the {most} that there is room for; pass a shorter array")]
    TooManyValues { given: usize, most: usize },
    #[error(
        "a {0} is not a search; pass what start_search(), start_flood() or start_route() returned"
    )]
    NotASearch(String),
    #[error("{0} is no {1}; pass a cell as a {1}")]
    NotACell(String, &'static str),
    #[error(
        "{0} is no list of seeds; pass an array of cells, or a dictionary from cells to starting costs"
    )]
    NotSeeds(String),
    #[error("{0} cannot be called; pass a Callable that takes an id and the ids visited, or null")]
    NotAValuer(String),
    #[error(
        "the value of event {0} came back as {1}; make the Callable take an id and the ids visited, and return a number"
    )]
    NotAValue(i64, String),
    #[error("there are no cells to make an image of; give the map a region first")]
    NoCells,
    #[error("in the node {0:?}, {1}")]
    BadNode(String, fast_grid::Error),
    #[error("there are {0} starts and {1} goals; pass one goal for each start")]
    UnevenTrips(usize, usize),
    #[error("the search has not come to cell {0}; ask is_visited() first")]
    NotVisited(String),
}

pub type Result<T> = std::result::Result<T, Error>;

pub fn not_negative(number: i64) -> Result<u64> {
    number.try_into().map_err(|_| Error::Negative(number))
}
