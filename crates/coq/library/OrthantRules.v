(** The rules that rewrite a goal or give its points new coordinates. *)

Require Export OrthantLanguage.

(** A goal is [0 <= t] or [0 < t]. Most rules treat the two alike. *)
Inductive comparison : (R -> R -> Prop) -> Prop := weak : comparison Rle | strict : comparison Rlt.
Existing Class comparison.
#[export] Existing Instances weak strict.
