//! How unlikely a move is to help. A move of twice the weight gets an eighth of the work.
//!
//! Every move takes its weight from this one scale. The figures were chosen on `fixtures/claims`.

/// The samples say that the move ends the proof.
pub const CERTAIN: f64 = 0.1;
/// It removes the main obstacle and gives nothing away, as a closed form does.
pub const DECISIVE: f64 = 0.2;
/// It makes the goal simpler, and seldom false.
pub const PROMISING: f64 = 0.3;
/// It is the usual way to treat a goal of this form.
pub const LIKELY: f64 = 0.5;
/// It often helps, but another move usually helps more.
pub const FAIR: f64 = 0.75;
/// Nothing speaks for it or against it.
pub const NEUTRAL: f64 = 1.0;
/// It can make the goal larger, or false.
pub const DOUBTFUL: f64 = 2.0;
/// It applies to many goals, and helps few.
pub const UNLIKELY: f64 = 3.5;
/// It is for when the others lead nowhere.
pub const REMOTE: f64 = 7.0;
/// It is that, and takes much work as well.
pub const LAST_RESORT: f64 = 12.0;

/// Each further variant of a move is so many times less likely than the one before.
pub const NEXT_VARIANT: f64 = 2.0;
