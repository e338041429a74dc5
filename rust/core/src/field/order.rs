//! The cells of a field, cheapest first.

use std::cmp::Ordering;

use super::Field;
use crate::Result;
use crate::geometry::{LocalPlace, Place};
use crate::runtime::Job;

fn compare(a: &(f64, LocalPlace), b: &(f64, LocalPlace)) -> Ordering {
    a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1))
}

impl Field {
    /// The cell at this index, in order of cost and then of floor, row and column. An unfinished
    /// field doubles its work until it reaches that cell, so stopping early is cheap.
    pub fn nth_place(&mut self, index: usize) -> Result<Option<Place>> {
        while self.order.len() <= index {
            if !self.list_more(8 * self.order.len() + 256)? && self.is_done() {
                return Ok(None);
            } else if self.order.len() <= index {
                self.advance(self.steps + 16);
            }
        }
        Ok(self.flood().map(|flood| flood.graph.place(self.order[index].1)))
    }

    /// Every cell that has been reached so far, in the order of [`nth_place`](Self::nth_place).
    pub fn places(&mut self) -> Result<impl ExactSizeIterator<Item = Place>> {
        self.list_more(usize::MAX / 2)?;
        let field = &*self;
        Ok(field.order.iter().map(|&(_, place)| {
            field.flood().map_or_else(Place::default, |flood| flood.graph.place(place))
        }))
    }

    /// Lists up to `count` more reached cells, and returns whether there were any.
    fn list_more(&mut self, count: usize) -> Result<bool> {
        let (last, mut batch, mut highest) =
            (self.order.last().copied(), Vec::new(), f64::INFINITY);
        let least = last.map_or(f64::MIN, |last| last.0);
        let keep_cheapest = |batch: &mut Vec<(f64, LocalPlace)>| {
            let highest = batch.select_nth_unstable_by(count - 1, compare).1.0;
            batch.truncate(count);
            highest
        };
        self.reached().map(|(place, cost)| (cost, place)).try_for_each(|entry| {
            if (least..=highest).contains(&entry.0)
                && last.is_none_or(|last| compare(&last, &entry).is_lt())
            {
                batch.try_reserve(1)?;
                batch.push(entry);
                if batch.len() == 2 * count {
                    highest = keep_cheapest(&mut batch);
                }
            }
            Result::Ok(())
        })?;
        if batch.len() > count {
            keep_cheapest(&mut batch);
        }
        batch.sort_unstable_by(compare);
        self.order.try_reserve(batch.len())?;
        self.order.extend(&batch);
        Ok(!batch.is_empty())
    }
}
