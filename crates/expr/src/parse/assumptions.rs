//! The standing assumptions of a claim file.

use std::ops::Range;

use super::binders::Conditions;
use super::{Domain, Parsed, Parser};
use crate::claim::{Binder, Formula};
use crate::syntax::Expr;

impl Parser<'_> {
    /// Reads what follows `assume`.
    pub fn assumption(&mut self, part: Range<usize>) -> Parsed<()> {
        self.start(part);
        let mut domain = Domain::default();
        let read = self.binders(&mut domain, Conditions::Allowed);
        let read = read.and_then(|()| self.conditions(&mut domain)).and_then(|()| self.finish(()));
        self.assumed.binders.extend(domain.binders);
        self.assumed.conditions.extend(domain.conditions);
        read
    }

    /// Puts in front of `domain` the assumptions that share a variable with the claim or with each other.
    pub(super) fn under_assumptions(
        &mut self,
        own: Domain,
        conclusion: &Formula,
        start: usize,
    ) -> Parsed<Domain> {
        let Domain { binders, conditions } = &self.assumed;
        let mentioned = |mentions: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..binders.len()).filter(|&i| mentions(&binders[i].name)).collect()
        };
        let in_range = |binder: &Binder, name: &str| binder.ends().any(|end| end.mentions(name));
        let mut used = mentioned(&|name| {
            own.conditions.iter().chain([conclusion]).any(|formula| formula.mentions(name))
                || own.binders.iter().any(|binder| in_range(binder, name))
        });
        let of_ranges =
            binders.iter().map(|b| mentioned(&|name| b.name == name || in_range(b, name)));
        let of_conditions: Vec<_> =
            conditions.iter().map(|c| mentioned(&|name| c.mentions(name))).collect();
        let groups: Vec<_> = of_ranges.chain(of_conditions.iter().cloned()).collect();
        let touches = |group: &[usize], used: &[usize]| group.iter().any(|i| used.contains(i));
        while let Some(&linked) = groups
            .iter()
            .filter(|group| touches(group, &used))
            .flatten()
            .find(|i| !used.contains(i))
        {
            used.push(linked);
        }
        used.sort_unstable();
        let bearing = conditions.iter().zip(&of_conditions);
        let bearing = bearing.filter(|(_, group)| group.is_empty() || touches(group, &used));
        let mut domain = Domain {
            binders: used.iter().map(|&i| binders[i].clone()).collect(),
            conditions: bearing.map(|(condition, _)| condition.clone()).collect(),
        };
        let sides = domain
            .conditions
            .iter()
            .flat_map(Formula::comparisons)
            .flat_map(|c| [&c.left, &c.right]);
        let size = domain.binders.iter().flat_map(Binder::ends).chain(sides).map(Expr::size).sum();
        self.count_expansion(size, start)?;
        domain.binders.extend(own.binders);
        domain.conditions.extend(own.conditions);
        Ok(domain)
    }
}
