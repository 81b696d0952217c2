package discover

import "errors"

// Cause is the kind of a refusal. It decides what the user is told to do.
type Cause string

const (
	// MissingPermission is mended by granting the credentials more. It is the zero
	// Cause, which a Source that tells no causes apart gives.
	MissingPermission Cause = ""
	// NotInPlan is a product that is not bought, or not switched on.
	NotInPlan Cause = "not_in_plan"
	// WrongTokenKind is closed to this kind of credentials, whatever their permissions.
	WrongTokenKind Cause = "wrong_token_kind"
	// NotOffered is a path that the API does not serve for this root.
	NotOffered Cause = "not_offered"
	// OtherRefusal is a refusal that gives none of these reasons.
	OtherRefusal Cause = "other"
	// Unexplained is an error for one object that is none of the above. Unless the
	// object was only guessed, its Gap is a failure.
	Unexplained Cause = "unexplained"
)

// CauseOf returns the Cause of the *Refusal that err is or wraps, and otherwise Unexplained.
func CauseOf(err error) Cause {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Cause
	}
	return Unexplained
}

// Unavailable reports whether the gap is something that the root does not have,
// so that no change of credentials would read it.
func (g Gap) Unavailable() bool {
	return !g.Failed && (g.Cause == NotInPlan || g.Cause == NotOffered)
}

// NeedsPermission reports whether granting a permission would close the gap.
func (g Gap) NeedsPermission() bool {
	return !g.Failed && !g.Guessed && g.Cause == MissingPermission
}

// gap describes an object that could not be read.
func (o *Object) gap() Gap {
	return Gap{
		Object: o.ID, Guessed: o.Guessed, Reason: o.Refused, Cause: o.Cause,
		Failed: o.Cause == Unexplained && !o.Guessed,
	}
}
