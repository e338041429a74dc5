//! Questions that turn-based games ask of a map: sight, ranges and areas.
