package cloudflare

import (
	"errors"
	"net/http"
	"regexp"
	"slices"

	"github.com/import-infra/import-infra/discover"
)

// verdict is what an answer other than a success means.
type verdict int

const (
	// failure is an error that explains nothing, and that asking again would not mend.
	failure verdict = iota
	// passingFault might not happen another time.
	passingFault
	// nothingConfigured is the API's word that the product holds nothing here.
	nothingConfigured
	// notFound proves one object absent. It does not prove a listing empty.
	notFound
	// noRoute is a path that the API has withdrawn, or does not serve for this root.
	noRoute
	notInPlan
	wrongTokenKind
	missingPermission
	// otherRefusal is a 401 or a 403 whose code and words are unknown.
	otherRefusal
)

// causes holds the verdicts that discovery takes as refusals.
var causes = map[verdict]discover.Cause{
	nothingConfigured: discover.NotOffered,
	notFound:          discover.NotOffered,
	noRoute:           discover.NotOffered,
	notInPlan:         discover.NotInPlan,
	wrongTokenKind:    discover.WrongTokenKind,
	missingPermission: discover.MissingPermission,
	otherRefusal:      discover.OtherRefusal,
}

// sign is one way in which the API says something. Cloudflare publishes no list of
// its codes and each product has its own, so words count as well as codes.
type sign struct {
	verdict verdict
	// The sign holds for an answer with one of codes, or whose text matches words.
	codes []int
	words *regexp.Regexp
	// statuses, if set, are the only ones with which the sign holds.
	statuses []int
}

func anyCase(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

// signs are tried in order. Words precede codes, which products use for different things.
// The plan precedes a permission, because Argo says "not authorized" to a zone that has not bought it.
var signs = []sign{
	{
		verdict: wrongTokenKind,
		words:   anyCase(`account[ -](owned|scoped|level)( api)? token|actor email claim|requires a user( api)? token`),
	},
	{
		verdict: notInPlan,
		words: anyCase(`not[ _](been[ _]|yet[ _])?(entitled|enabled|activated|subscribed|onboarded|purchased)|` +
			`entitlement|no quota|\b(for|on|in|with|by) (your|this|the)( current| zone's| account's)? plan|` +
			`upgrade your (plan|zone|account|subscription)|(enterprise|business|paid)[ -](only|plan|zone|customer)`),
	},
	{
		verdict:  nothingConfigured,
		words:    anyCase(`could not find entrypoint|not (been |yet )?configured|^no [a-z ]*rules (found|exist)`),
		statuses: []int{http.StatusOK, http.StatusBadRequest, http.StatusNotFound},
	},
	{
		verdict:  nothingConfigured,
		codes:    []int{10003}, // with 403 it is R2's "Access Denied"
		statuses: []int{http.StatusOK, http.StatusNotFound},
	},
	{
		verdict:  notFound,
		words:    anyCase(`not[ _]found|does not exist|could not find`),
		statuses: []int{http.StatusOK, http.StatusNotFound},
	},
	{
		verdict: wrongTokenKind,
		codes:   []int{1011, 1039}, // Page Rules; the Zero Trust client
	},
	{
		verdict: notInPlan,
		codes: []int{
			1015, 1135, 1450, // Argo; a setting; Advanced Certificate Manager
			1403, 1404, 1456, // custom hostnames
			5403, 10042, 11001, // Images; R2; leaked credential detection
			10403, 10404, // API Shield
			10015, 10016, 50002, // several products
		},
	},
	{
		verdict:  missingPermission,
		codes:    []int{9109, 10000}, // with 200 or 405, 10000 is a catch-all
		statuses: []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden},
	},
	{
		verdict: missingPermission,
		words: anyCase(`authentication error|not authorized|unauthorized|` +
			`(missing|insufficient|lacks?|not have)( [a-z]+){0,2} permission|permission denied`),
		statuses: []int{http.StatusOK, http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden},
	},
	{
		verdict:  noRoute,
		codes:    []int{1003, 7000, 7003}, // an undefined setting; no such path; no such object path
		statuses: []int{http.StatusBadRequest},
	},
}

// classify is the one place that decides what a request's error means. err is not nil.
func classify(err error) verdict {
	answer, ok := errors.AsType[*apiError](err)
	if !ok || answer.status == http.StatusTooManyRequests || answer.status >= http.StatusInternalServerError {
		return passingFault
	}
	for _, sign := range signs {
		if sign.holds(answer) {
			return sign.verdict
		}
	}
	return byStatus(answer)
}

func (s sign) holds(answer *apiError) bool {
	if s.statuses != nil && !slices.Contains(s.statuses, answer.status) {
		return false
	}
	return answer.hasCode(s.codes) || (s.words != nil && slices.ContainsFunc(answer.messages, s.words.MatchString))
}

// byStatus judges an answer whose codes and words are unknown.
func byStatus(answer *apiError) verdict {
	switch answer.status {
	case http.StatusOK, http.StatusRequestTimeout, http.StatusConflict:
		return passingFault
	case http.StatusNotFound:
		return notFound
	case http.StatusGone:
		return noRoute
	case http.StatusPaymentRequired:
		return notInPlan
	case http.StatusUnauthorized, http.StatusForbidden:
		if len(answer.codes) == 0 {
			return missingPermission
		}
		return otherRefusal
	}
	return failure
}

// is reports whether err is an error with one of the verdicts.
func is(err error, verdicts ...verdict) bool {
	return err != nil && slices.Contains(verdicts, classify(err))
}

// isEmpty reports whether the error of a listing says that there is nothing to list.
func isEmpty(err error, endpoint *discover.Endpoint) bool {
	return is(err, nothingConfigured) || (hasCode(err, endpoint.Absent) && !is(err, notInPlan))
}

// isAbsent reports whether the error of reading one object says that there is none.
func isAbsent(err error, endpoint *discover.Endpoint) bool {
	return is(err, notFound) || isEmpty(err, endpoint)
}
