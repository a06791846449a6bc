//! Reads tag lists and tuning tables into plain rows.
