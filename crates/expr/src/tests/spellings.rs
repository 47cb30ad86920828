//! Claims as people type or paste them.

use crate::Claim;

/// Each line is a spelling, `§`, and the canonical one.
const READ: &str = r"
\forall t \geq 0 : e^{-t} \leq \frac{1}{1+t} § forall real t >= 0: e^-t <= 1/(1 + t)
$\binom{m}{j} \le \left(\frac{em}{j}\right)^j$ for integers $1 \le j \le m$. § forall int j >= 1, int m >= j: binom(m, j) <= (e*m/j)^j
(1-\eta)\ln(1-\eta) \ge -\eta \quad \text{for all } \eta \in (0, 1) § forall real eta in (0, 1): (1 - eta)*log(1 - eta) >= -eta
\sum_{j=1}^m \frac1j + 1 \geq \log m \qquad \forall m \in \mathbb{N} § forall int m >= 0: sum(j, 1, m, 1/j) + 1 >= log(m)
\prod_{1 \le j \le 3} j = \sum_{j \ge 1} 6 \cdot 2^{-j} § prod(j, 1, 3, j) == sum(j, 1, inf, 6*2^-j)
\int_0^\infty t e^{-t} \, dt = \int_1^e \frac{\mathrm{d}u}{u} § integral(t, 0, inf, t*e^-t) == integral(u, 1, e, 1/u)
\int_{-\infty}^{0} \int_0^1 e^y + x \,dx\,dy > 0 § integral(y, -inf, 0, integral(x, 0, 1, e^y + x)) > 0
\forall a, b: \left| ab \right| \le \max\{a^2, b^2\} § forall real a, real b: abs(a*b) <= max(a^2, b^2)
\forall x: \sin^2 x + \cos 2x \le \sqrt[3]{2} \sqrt2 § forall real x: sin(x)^2 + cos(2*x) <= 2^(1/3)*sqrt(2)
\forall n > 2: \log\log n \le \log_2 n \log n § forall real n > 2: log(log(n)) <= log(n, 2)*log(n)
\forall \gamma > 0: \Gamma(\gamma) > 0 § forall real gamma > 0: \operatorname{gamma}(gamma) > 0
\forall x_1, x_{2}, \sigma_0: x_1x_2 \ne \lfloor \sigma_{0} \rfloor § forall real x_1, real x_2, real sigma_0: x_1*x_2 != floor(sigma_0)
\begin{align} 1 &< {4 \choose 2} \\ &< 7 \label{eq:a} \end{align} § 1 < binom(4, 2) and binom(4, 2) < 7
\ln u < u, \quad u > 0 § forall real u > 0: log(u) < u
\ln u < u \qquad (u > 0) § forall real u > 0: log(u) < u
\prod_{j=1}^3 \frac{j}{2} < \prod_{j=1}^3 2j § prod(j, 1, 3, j/2) < prod(j, 1, 3, 2*j)
\forall u > 0: \ln(1 + u)^{2} \le 2[u + 1] [u/2]^2 § forall real u > 0: log(1 + u)^2 <= 2*(u + 1)*(u/2)^2
for all u > 0, ln(u) < u § forall real u > 0: log(u) < u
For every positive integer n, n! >= 1. § forall int n > 0: factorial(n) >= 1
u(1-u) <= 2u for 0 <= u <= 1 § forall real u in [0, 1]: u*(1 - u) <= 2*u
∀ u ∈ (0, ∞): √u ≤ u² + u⁻¹ § forall real u > 0: sqrt(u) <= u^2 + u^-1
forall u, v: ||u| - |v|| <= |u||v| + 2|u| § forall real u, real v: abs(abs(u) - abs(v)) <= abs(u)*abs(v) + 2*abs(u)
forall real u, v > 0: u > 0 § forall real u > 0, real v > 0: u > 0
forall real u, real v > 0: u > 0 § forall real u, real v > 0: u > 0
forall int j >= 1, u > 0, j + u < 3: u > 0 § forall int j >= 1, real u > 0 where j + u < 3: u > 0
forall u, u' in (0, 1): u' < 1 § forall real u in (0, 1), real u' in (0, 1): u' < 1
forall nat j, nat m <= 5, nat i >= j: i >= 0 § forall int j >= 0, int m in [0, 5], int i >= j where i >= 0: i >= 0
forall m in Z, j in {1, 2, ..., m}, i in [m]: i > 0 § forall int m, int j in [1, m], int i in [1, m]: i > 0
forall 0 < u <= v < 1: u < 1 § forall real u > 0, real v in [u, 1): u < 1
forall u != 0: u in (0, 1] or u > 1 § forall real u where u != 0: (u > 0 and u <= 1) or u > 1
forall u where 0 < u < 1, u != 1/2: u = 1 => (u > 0 or u < 0) and u > 0 § forall real u where 0 < u and u < 1 and u != 1/2: u == 1 => (u > 0 or u < 0) and u > 0
forall u: if u > 1 then u^2 > u § forall real u: u > 1 => u^2 > u
there exists C > 0 such that for all u, u <= C § exists real C > 0: forall real u: u <= C
\exists N \in \mathbb{Z}, \forall n \ge N, n > 0 § exists int N: forall real n >= N: n > 0
forall gamma in (0, 1): gamma(1 - gamma) < 1 § forall real gamma in (0, 1): gamma*(1 - gamma) < 1
forall u: u > 2 => (u > 3 => u > 1) § forall real u: u > 2 => (u > 3 => u > 1)
forall u: u > 0 && u < 1 § forall real u: u > 0 and u < 1
∀ u, v: u > 0 ∧ v > 0 ∨ u < 1 § forall real u, real v: (u > 0 and v > 0) or u < 1
∀ u, v: (u < v) ∨ u < 1 § forall real u, real v: u < v or u < 1
1 &< 2 \\ &+ 3 \\ &< 7 § 1 < 2 + 3 and 2 + 3 < 7
1~\le~2^10~=~\pi(1 + 1) § 1 <= 2^10 and 2^10 == pi*(1 + 1)
min(10,100) < max(1, 2, 300) § min(10, 100) < max(1, max(2, 300))
\forall d > 1: \frac{d}{d + 1} < \frac{d}{d \ln d} § forall real d > 1: d/(d + 1) < d/(d*log(d))
";

/// Each line is a spelling, `§`, and words of its error.
const REFUSED: &str = r"
forall u > 0: 1/2u < 1 § `1/(2*u)` or `(1/2)*u`
forall u > 0: 1/u(1 + u) < 1 § `1/(u*(1 + u))` or
forall u: e^2u > 0 § `e^(2*u)` or `e^2*u`
forall u > 0: √2u > 0 § `sqrt(2*u)` or `sqrt(2)*u`
forall u: \sin u/2 < 1 § `sin(u/2)` or `sin(u)/2`
forall u > 0: \log u (1 + u) < 1 § `log(u*(1 + u))` or `log(u)*(1 + u)`
forall u: \sin^{-1} u < 2 § the inverse
2\frac{1}{2} > 1 § `2 + 1/2` or `2*1/2`
$2e-1 > 1$ § `2*e-1` or
forall int n: n!=1 § `n! == …` or `n != …`
forall int n, m: (2^n)!=m § `(2^n)! == …` or
forall int n, m: (n/2)!=m § `(n/2)! == …` or
forall u_j: sum(j, 1, 3, u_j) = 3 u_j § no sequences
forall u_j: prod(j, 1, 2, 1 + u_j) >= 0 § no sequences
forall int n: (2n)!=7 § `(2n)! == …` or
\forall n: (n+1)!=n § `(n+1)! == …` or
-2\frac12 > -2 § `-2 - 1/2` or
\forall u_j: \sum_{j=1}^3 u_j = 3 u_j § no sequences
\prod_{i=1}^2 i \prod_{j=1}^2 j \ge 5 § inside the product or outside
\prod_{j=1}^2 j / 2 < 1 § inside the product or outside
forall u > 0: (u + 1)^+ - 1 <= 1 § `max(x, 0)`
2^{3}! \le 64 § `factorial(2^3)` or
\log(2 + 1)! \ge 1 § two ways
\log{2}^2 \le 1 § two ways
\forall u > 0: \ln(1 + 1/u)^{u + 1} \ge 1 § two ways
\sin(1 + 1)\pi > 0 § two ways
\forall u \ge 1: \{u\} \ge 1 § `u - floor(u)` or
[5/2] > 2 § `floor(5/2)` or
forall u: |2|u|-1| > 0 § paired in two ways
forall 0 < u, v < 1: u > 0 § two ways
forall p, i: $pi > 0$ § `p*i` or `\pi`
u + j > 0 for integers j > 0, u > 0 § `int u` or `real u`
forall u in {0.5, 1.5, ..., 4.5}: u >= 1 § a run of integers
forall u in {pi, ..., 9}: u >= 4 § a run of integers
forall u > 0, v in {u, ..., 9}: v >= 1 § a run of integers
forall int m > 0, v in {m/2, ..., 9}: v >= 1 § a run of integers
forall u in R^+: u > 0 § `> 0` or `>= 0`
for all u > 0, u^2 > 0, u^3 > 0 § put `where`
\forall u: 0 < u \\ u < 1 § expected the end
forall u, v > u: v > u § cannot bound itself
forall u: u^2 >= 0, u > 1 § put `where`
log(n) < n/9 for n large enough § exists int N
log(1 + u) <= u § forall real u
forall j in [1, m], m > 1: j > 0 § declare it before
forall u: Exp(u) > 0 § write `exp`
forall u: u \lesssim 1 § exists real C
forall u: exists v: v > u § only come first
\int_0^1 2 > 0 § no differential
forall x in [1,2]: x > 0 & x < 1 § expected the end
forall x in [1,2]: x > 0 & -x > -1 § with `and`
forall x: x > 2 => x > 3 => x > 1 § `(A => B) and (B => C)` or
forall x: x > 2 => x > 3 <=> x > 1 § two ways
\exists C \text{ such that } e^x \le Cx \text{ for all } x > 0, C > 0 § `exists C > 0`
exists x: x^2 < 0 where x > 0 § `exists x > 0`
\forall a, b > 0: a \le a \vee b \le a/2 § `max(a, b)` or `or`
\forall a, b > 0: 0 \le a \wedge b \le a § `min(a, b)` or `and`
∀ a > 0: a ≤ 2a ∨ 1 ≤ a § `max(2*a, 1)` or
\forall x \in (0, 0.5): \ln(1+x)^{1/x} \le 0.5 § two ways
\forall n \in [1,2]: \ln(1+1/n)^{2n} \le 1 § two ways
\forall n > 3: \log\left(\frac{n}{e}\right)^n > 0 § two ways
\forall x > 0: \gamma x > 0 § unknown name `gamma`
pi ~= 3.14 § state the error
\pi ~= 3.14 § state the error
forall x > 0: x ~= x § state the error
forall x > 0: 2x <~ x § state the error
\forall n \in \mathbb{N}: n^22^n \le 8^n § `{2} 2` or `{22}`
\int_0^12x\,dx = 1 § `{1} 2` or `{12}`
\forall x: \sin^22x \le 1 § `{2} 2` or
\forall d \ge 1, x > 0: \frac{d}{dx} x^2 = x § no derivatives
\forall d, y, \theta > 0: \frac{dy}{d\theta} > 0 § no derivatives
\forall n \ge 16: \log^{(2)} n \ge \log n § `log(log(…))` or
\forall x \in [1,2]: \begin{align} x &\le 5 \\ -x &\ge 0 \end{align} § with `and`
\forall x \in [1,2]: x &\le 5 \\ &\ge 3 § with `and`
\forall n \ge 1: \min(n, 10,000) \le 5 § without commas
log(1,000) > 6 § without commas
forall 0 < x < Pi: sin(x) > 0 § `pi` or `real Pi`
forall int n > 1, 1 \le i \ne j \le n: i + j < 2n § where i != j
for all positive reals x < 1, y < 1: x*y > 0 § `0 < y` or `real y`
\forall x: \{2x\} < 1 § `2*x - floor(2*x)` or
forall x: [x + 1/2] > x § `floor(x + 1/2)` or
\forall n \ge 1: \pi(n) \le n § does not count primes
";

fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.trim().lines().map(|line| line.split_once(" § ").unwrap())
}

#[test]
fn usual_spellings_are_read() {
    let mut wrong = Vec::new();
    for (typed, canonical) in rows(READ) {
        match Claim::parse(typed) {
            Ok(claim) if claim.to_string() == canonical => {
                assert_eq!(Claim::parse(canonical), Ok(claim))
            }
            Ok(claim) => wrong.push(format!("{typed}: {claim}")),
            Err(error) => wrong.push(error.to_string()),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn doubtful_spellings_are_refused_with_a_hint() {
    let mut wrong = Vec::new();
    for (typed, words) in rows(REFUSED) {
        match Claim::parse(typed) {
            Err(error) if error.message.contains(words) => {}
            Err(error) => wrong.push(error.to_string()),
            Ok(claim) => wrong.push(format!("{typed}: {claim}")),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn spliced_spellings_are_refused_or_print_back_to_themselves() {
    use rand::{RngExt, SeedableRng, seq::IndexedRandom};
    let random = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let texts: Vec<Vec<char>> =
        rows(READ).chain(rows(REFUSED)).map(|row| row.0.chars().collect()).collect();
    let mut accepted = 0;
    for _ in 0..7_000 {
        let mut text = texts.choose(random).unwrap().clone();
        let donor = texts.choose(random).unwrap();
        let [from, at] = [donor.len(), text.len()].map(|length| random.random_range(0..length));
        let removed = at..text.len().min(at + random.random_range(0..4));
        text.splice(removed, donor[from..].iter().copied().take(random.random_range(0..6)));
        let text: String = text.into_iter().collect();
        if let Ok(claim) = Claim::parse(&text) {
            assert_eq!(Claim::parse(&claim.to_string()), Ok(claim), "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 300);
}

#[test]
fn a_file_of_version_1_may_have_a_name_that_ends_in_an_index() {
    let claim = "forall real u_j: sum(j, 1, 3, u_j) == 3*u_j";
    assert!(crate::Claim::parse(claim).is_err());
    assert!(crate::ClaimFile::parse(claim).is_ok());
    assert!(crate::ClaimFile::parse(&format!("version 1\n{claim}")).is_ok());
}
