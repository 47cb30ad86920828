//! Why a certificate of the sum over orthants is rejected.

/// A premise of the census, of a count or of the statement that does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    // The words of a proof
    /// A rule lacks its arguments or its cases.
    #[error("the proof ends too soon")]
    EndsTooSoon,
    /// Words are left over.
    #[error("the proof goes on after its end")]
    GoesOn,
    /// A literal or an index is malformed.
    #[error("expected a number, not {0:.20}")]
    NotANumber(String),
    /// The word names no rule that can stand here.
    #[error("unknown rule {0:.20}")]
    UnknownRule(String),
    /// The literal's variable does not occur in the 3-CNF form.
    #[error("{0} is in no clause")]
    InNoClause(i64),

    // The census
    /// A branch is cut although it may hold listed assignments.
    #[error("the cost is within the bound")]
    WithinBound,
    /// A split would count assignments twice.
    #[error("the variable of the split is not free")]
    NotFree,
    /// A count would miss assignments within the bound.
    #[error("an open clause may still be violated")]
    SoftClause,
    /// A count is about no set of clauses.
    #[error("there are more counts than sets")]
    TooManySets,
    /// The counts end before the sets do.
    #[error("a set within the bound has no count")]
    SetMissing,
    /// Only a refutation lists the assignments of cost zero.
    #[error("the solver's answer does not cover the bound")]
    SolverDoesNotCover,
    /// The witness repeats a variable.
    #[error("the variable of {0} is given twice")]
    GivenTwice(i32),
    /// The witness's extensions may violate different clauses.
    #[error("a clause is neither satisfied nor violated")]
    Unsettled,

    // A simplification
    /// Simpler clauses have the same models, but not the same costs.
    #[error("a simplification needs bound zero")]
    SimplifiedAboveZero,
    /// A count assumes that there is no such clause.
    #[error("a clause is empty, or holds a variable twice")]
    ImproperClause,
    /// The gates may then give a variable no value, or two.
    #[error("the output {0} is in a clause, in an earlier gate or among its inputs")]
    OutputNotNew(i32),
    /// The two sets of clauses are not shown to have the same models.
    #[error("clause {0} does not follow by unit propagation")]
    NotEntailed(usize),

    // A count
    /// A count of zero is not shown.
    #[error("there is no conflict")]
    NoConflict,
    /// A violated clause is ignored.
    #[error("the count goes on after a conflict")]
    AfterConflict,
    /// A learnt clause may then be false of a component.
    #[error("a product that rests on a lemma is zero")]
    ZeroFactor,
    /// The literal would change another component.
    #[error("the literal is not free in this component")]
    NotInComponent,
    /// A component would be a factor twice.
    #[error("the variable is not in a component that is still to count")]
    CountedTwice,
    /// A component would be no factor at all.
    #[error("a component is left out")]
    ComponentLeftOut,
    /// No equal component came before.
    #[error("this component has not been counted")]
    NotInCache,
    /// The limit on nesting is passed.
    #[error("components are nested too deep")]
    TooDeep,
    /// The limit on the cache is passed.
    #[error("the count is too large")]
    TooLarge,
    /// The limit on the variables of a truth table is passed.
    #[error("the component is too large for a truth table")]
    TableTooLarge,
    /// No learnt clause has this number.
    #[error("there is no lemma {0}")]
    NoSuchLearnt(usize),
    /// The learnt clause has another literal that is not false.
    #[error("lemma {0} does not imply the literal")]
    NotImplied(usize),
    /// The learnt clause is not shown.
    #[error("lemma {0} does not follow by unit propagation")]
    NotDerived(usize),

    // The statement
    /// The bounds assume α > 0.
    #[error("α is not positive")]
    AlphaNotPositive,
    /// The bounds assume β > 0, and a tilt that is not negative.
    #[error("β or the tilt is out of range")]
    WellOutOfRange,
    /// A well is integrated over another range.
    #[error("the panels cover neither t ≥ 0 nor a ball")]
    WellLimits,
    /// The limit on the degree, or on the length of a number, is passed.
    #[error("a polynomial or a floor is too large")]
    PolynomialTooLarge,
    /// The orthants would not share one well.
    #[error("the well or the base is not even")]
    NotEven,
    /// The bounds assume that H and G are never negative.
    #[error("the literal factor or the well is negative somewhere")]
    Negative,
    /// The inequality of a floor fails, or one of its numbers is negative.
    #[error("the factor of a false literal is not above this floor")]
    NotAFloor,
    /// The rule for this lemma uses the paper's polynomials.
    #[error("the lemma is checked for the paper's reduction alone")]
    NotThePapers,
    /// Every bound needs the well without a tilt.
    #[error("there is no well for this β")]
    NoWell,
    /// There is no census.
    #[error("the models are not counted")]
    NotCounted,
    /// The stated number is wrong.
    #[error("the replay gives another number of models")]
    WrongCount,
    /// The checker has no rule for this lemma.
    #[error("unknown lemma")]
    UnknownLemma,
    /// The lemma is about a formula with a model, or with only one.
    #[error("what it asks of the models is not established")]
    ModelsUnknown,
    /// The bounds leave the lemma open, or show the opposite.
    #[error("the bounds do not reach this verdict")]
    VerdictNotReached,
}
