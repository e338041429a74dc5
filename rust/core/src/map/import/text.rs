//! Maps from rows of text, and from Moving AI's `.map` files.

use std::collections::BTreeMap;

use crate::grid::check_weight;
use crate::{Cell, Error, Map, Result};

/// The cell that a letter, or a tile of a tile map, stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// Whether the cell is solid.
    pub is_solid: bool,
    /// The cell's weight.
    pub weight: f32,
    /// The cell's terrain.
    pub terrain: u8,
}

impl Tile {
    /// An open cell of weight 1.
    pub const OPEN: Self = Self { is_solid: false, weight: 1.0, terrain: 0 };
    /// A wall.
    pub const SOLID: Self = Self { is_solid: true, ..Self::OPEN };
}

/// What letters stand for, besides `.` for open, `#` for solid and `1` to `9` for weights.
pub type Legend = BTreeMap<char, Tile>;

type Line<'a> = (usize, &'a str);

/// Returns an error for a line of the text. The other arguments are those of `format!`.
macro_rules! refuse {
    ($line:expr, $($problem:tt)+) => {
        return Err(Error::BadText { line: $line, problem: format!($($problem)+) })
    };
}

/// The lines that are not blank, with their numbers.
fn lines(text: &str, keeps_spaces: bool) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text
        .trim_start_matches('\u{feff}')
        .split('\n')
        .flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let trimmed = lines.map(move |line| {
        line.trim_matches(|letter: char| letter.is_whitespace() && !(keeps_spaces && letter == ' '))
    });
    (1..).zip(trimmed).filter(|(_, line)| !line.is_empty())
}

impl Map {
    /// Reads a map with one row of cells for each line. Blank lines are ignored. So are spaces
    /// around a row, unless the legend has a space.
    pub fn from_text(text: &str, legend: &Legend) -> Result<Self> {
        let weights = ('1'..='9')
            .zip(1u8..)
            .map(|(digit, weight)| (digit, Tile { weight: weight.into(), ..Tile::OPEN }));
        let mut whole: Legend = weights.chain([('.', Tile::OPEN), ('#', Tile::SOLID)]).collect();
        whole.extend(legend);
        whole.values().try_for_each(|tile| check_weight(tile.weight).map(drop))?;
        let rows = lines(text, whole.contains_key(&' '));
        let Some((_, first)) = rows.clone().next() else {
            refuse!(1, "there are no rows; give a line of letters for each row");
        };
        from_rows(rows, first.chars().count() as u64, &whole)
    }

    /// Reads the text of a `.map` file. Ground and swamp are open, and trees and water are solid.
    pub fn from_moving_ai(text: &str) -> Result<Self> {
        const CURE: &str = "begin with lines for type, height, width and map";
        let (mut rest, mut sides) = (lines(text, false), [None; 2]);
        let header_end = loop {
            let Some((number, line)) = rest.next() else {
                refuse!(1, "no line says \"map\"; {CURE}");
            };
            let mut words = line.split_whitespace();
            let name = words.next().unwrap_or_default().to_ascii_lowercase();
            let side = match name.as_str() {
                "map" => break number,
                "type" => continue,
                "width" => &mut sides[0],
                "height" => &mut sides[1],
                _ => refuse!(number, "\"{line:.40}\" is not in a .map file's header; {CURE}"),
            };
            match (words.next().and_then(|word| word.parse().ok()), words.next()) {
                (Some(new @ 1u64..), None) if side.is_none_or(|old| old == new) => {
                    *side = Some(new)
                }
                _ => refuse!(
                    number,
                    "\"{line:.40}\" is not a valid {name}; give one whole number from 1 up, once"
                ),
            }
        };
        let [Some(width), Some(height)] = sides else {
            refuse!(header_end, "the width or the height is missing; give both before \"map\"");
        };
        let count = rest.clone().count();
        if count as u64 != height {
            let last = rest.zip(0..=height).last();
            let line = last.map_or(header_end, |((number, _), _)| number);
            refuse!(line, "there are {count} rows and the height is {height}; make them agree");
        }
        let letters =
            |letters: &'static str, tile| letters.chars().map(move |letter| (letter, tile));
        from_rows(
            rest,
            width,
            &letters(".GS", Tile::OPEN).chain(letters("@OTW", Tile::SOLID)).collect(),
        )
    }
}

fn from_rows<'a>(
    rows: impl Iterator<Item = Line<'a>> + Clone,
    width: u64,
    legend: &Legend,
) -> Result<Map> {
    for (number, row) in rows.clone() {
        let unknown = row.chars().zip(1..).find(|(letter, _)| !legend.contains_key(letter));
        let count = row.chars().count();
        if let Some((letter, column)) = unknown {
            let known: String = legend.keys().take(64).collect();
            refuse!(
                number,
                "cell {column} of the row is {letter:?}, which is not in the legend; use one of {known:?}"
            );
        } else if count as u64 != width {
            refuse!(
                number,
                "the row has {count} cells, not {width}; give every row the same width"
            );
        }
    }
    let mut map = super::blank(width as usize, rows.clone().count())?;
    for ((_, row), y) in rows.zip(0..) {
        for (tile, x) in row.chars().map(|letter| legend[&letter]).zip(0..) {
            map.set_solid(Cell::new(x, y), tile.is_solid)?;
            if (tile.weight, tile.terrain) != (1.0, 0) {
                map.set_weight(Cell::new(x, y), tile.weight)
                    .and(map.set_terrain(Cell::new(x, y), tile.terrain))?;
            }
        }
    }
    Ok(map)
}
