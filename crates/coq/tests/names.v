(** No file that a script imports hides a name that a theorem uses. *)

Require Import OrthantRules OrthantAddUp OrthantConverge OrthantDefinitions OrthantDerive OrthantDiverge
  OrthantFlow OrthantFormulas OrthantGamma OrthantIntegrals OrthantLimits OrthantLogic OrthantMotion
  OrthantQuadrature OrthantStirling OrthantSums OrthantTaylor.

Goal True.
  constr_eq integer OrthantLanguage.integer.
  constr_eq floor OrthantLanguage.floor.
  constr_eq ceil OrthantLanguage.ceil.
  constr_eq factorial OrthantLanguage.factorial.
  constr_eq binom OrthantLanguage.binom.
  constr_eq has_power OrthantLanguage.has_power.
  constr_eq power OrthantLanguage.power.
  constr_eq sum OrthantLanguage.sum.
  constr_eq product OrthantLanguage.product.
  constr_eq series OrthantLanguage.series.
  constr_eq summable OrthantLanguage.summable.
  constr_eq between OrthantLanguage.between.
  constr_eq integrable OrthantLanguage.integrable.
  constr_eq integral OrthantLanguage.integral.
  constr_eq exp Rtrigo_def.exp.
  constr_eq sin Rtrigo_def.sin.
  constr_eq cos Rtrigo_def.cos.
  constr_eq ln Rpower.ln.
  constr_eq sqrt R_sqrt.sqrt.
  constr_eq atan Ratan.atan.
  constr_eq PI Rtrigo1.PI.
  constr_eq Rabs Rbasic_fun.Rabs.
  constr_eq Rmin Rbasic_fun.Rmin.
  constr_eq Rmax Rbasic_fun.Rmax.
  exact I.
Qed.
