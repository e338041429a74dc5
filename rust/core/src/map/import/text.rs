//! Maps from rows of text, and from Moving AI's `.map` files.

use std::collections::BTreeMap;

use crate::grid::check_weight;
use crate::{Cell, Error, Map, Result};

/// What a letter, or a tile of a tile map, makes of its cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// Whether the cell is solid.
    pub is_solid: bool,
    /// Its weight.
    pub weight: f32,
    /// Its terrain.
    pub terrain: u8,
}

impl Tile {
    /// Open ground of weight 1.
    pub const OPEN: Self = Self { is_solid: false, weight: 1.0, terrain: 0 };
    /// A wall.
    pub const SOLID: Self = Self { is_solid: true, ..Self::OPEN };
}

/// What letters stand for, besides `.` for open, `#` for solid and `1` to `9` for weights.
pub type Legend = BTreeMap<char, Tile>;

type Line<'a> = (usize, &'a str);

fn refuse<T>(line: usize, problem: String) -> Result<T> {
    Err(Error::BadText { line, problem })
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
    /// A row of cells for each line. Blank lines are passed over, and so are spaces around a row,
    /// unless the legend has a space.
    pub fn from_text(text: &str, legend: &Legend) -> Result<Self> {
        let weights = ('1'..='9')
            .zip(1u8..)
            .map(|(digit, weight)| (digit, Tile { weight: weight.into(), ..Tile::OPEN }));
        let mut whole: Legend = weights.chain([('.', Tile::OPEN), ('#', Tile::SOLID)]).collect();
        whole.extend(legend);
        whole.values().try_for_each(|tile| check_weight(tile.weight).map(drop))?;
        let rows = lines(text, whole.contains_key(&' '));
        let Some((_, first)) = rows.clone().next() else {
            return refuse(1, "there are no rows; give a line of letters for each row".into());
        };
        from_rows(rows, first.chars().count(), &whole)
    }

    /// Reads the text of a `.map` file. Ground and swamp are open, and trees and water are solid.
    pub fn from_moving_ai(text: &str) -> Result<Self> {
        let (mut rest, mut sides) = (lines(text, false), [None; 2]);
        let header_end = loop {
            let Some((number, line)) = rest.next() else {
                return refuse(
                    1,
                    "no line says \"map\"; begin with lines for type, height, width and map".into(),
                );
            };
            let mut words = line.split_whitespace();
            match words.next().unwrap_or_default().to_ascii_lowercase().as_str() {
                "map" => break number,
                "type" => {}
                name @ ("width" | "height") => {
                    match (words.next().and_then(|word| word.parse().ok()), words.next()) {
                        (Some(side @ 1usize..), None)
                            if sides[usize::from(name == "height")]
                                .replace(side)
                                .is_none_or(|old| old == side) => {}
                        _ => {
                            return refuse(
                                number,
                                format!(
                                    "\"{line:.40}\" is no {name}; give one whole number from 1 up, once"
                                ),
                            );
                        }
                    }
                }
                _ => {
                    return refuse(
                        number,
                        format!(
                            "\"{line:.40}\" is not in a .map file's header; begin with lines for type, height, width and map"
                        ),
                    );
                }
            }
        };
        let [Some(width), Some(height)] = sides else {
            return refuse(
                header_end,
                "the width or the height is missing; give both before \"map\"".into(),
            );
        };
        let count = rest.clone().count();
        if count != height {
            let line =
                rest.take(height.saturating_add(1)).last().map_or(header_end, |(number, _)| number);
            return refuse(
                line,
                format!("there are {count} rows and the height is {height}; make them agree"),
            );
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
    width: usize,
    legend: &Legend,
) -> Result<Map> {
    for (number, row) in rows.clone() {
        if let Some((letter, column)) =
            row.chars().zip(1..).find(|(letter, _)| !legend.contains_key(letter))
        {
            let known: String = legend.keys().take(64).collect();
            return refuse(
                number,
                format!(
                    "cell {column} of the row is {letter:?}, which stands for nothing; use one of {known:?}"
                ),
            );
        } else if row.chars().count() != width {
            return refuse(
                number,
                format!(
                    "the row has {} cells, not {width}; make every row as wide",
                    row.chars().count()
                ),
            );
        }
    }
    let mut map = super::blank(width, rows.clone().count())?;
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
