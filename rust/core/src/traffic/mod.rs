//! Units that get round each other.
