package cloudflare

import (
	"cmp"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func membersArea() area {
	return area{file: "members", types: []*mappings.Type{
		{
			Name:     "cloudflare_account_member",
			Endpoint: inPagesOf(50, accounts+"/members"),
			Key: func(live *mappings.Live) string {
				return cmp.Or(live.Body.Text("email"), live.Body.Text("user.email"))
			},
			Skip:    skipMemberWithoutAccess,
			Reshape: reshapeMember,
			Adjust:  adjustMember,
			Order:   []string{"email"},
			Rules:   mappings.Rules{"roles": {mappings.ReadBack, mappings.Offer}, "policies": {mappings.Offer}},
		},
		{
			Name:     "cloudflare_user_group",
			Endpoint: listed(accounts + "/iam/user_groups"),
		},
		{
			Name:   "cloudflare_user_group_members",
			Parent: "cloudflare_user_group",
			Endpoint: discover.Endpoint{
				Get: accounts + "/iam/user_groups/{parent}/members",
				Parts: []discover.Part{
					{Field: "all", From: discover.Endpoint{List: accounts + "/iam/user_groups/{parent}/members"}},
				},
			},
			Set:  map[string]string{"user_group_id": "{parent}"},
			Skip: mappings.FirstOf(offWithout("items"), skipPagedMembers),
			Rules: mappings.Rules{
				"members": {mappings.From("items")}, "members.id": {mappings.Refers("cloudflare_account_member")},
			},
		},
	}}
}

func skipMemberWithoutAccess(live *mappings.Live) mappings.Skip {
	if len(live.Body.List("roles"))+len(live.Body.List("policies")) == 0 {
		return mappings.Unimportable.Because("has neither a role nor a policy, and the provider requires one")
	}
	return mappings.Skip{}
}

// reshapeMember keeps either policies or roles, as the provider demands. Policies
// win, because only they can say that access is limited to some zones.
func reshapeMember(live *mappings.Live) {
	member := live.Body
	if len(member.List("policies")) > 0 {
		delete(member, "roles")
	} else {
		var ids []string
		for _, role := range member.Objects("roles") {
			ids = append(ids, role.Text("id"))
		}
		member["roles"] = model.Strings(ids...)
		delete(member, "policies")
	}
	if member.Text("status") != "accepted" {
		member["status"] = model.String("pending")
	}
	if member["email"] == nil {
		member["email"] = member.At("user.email")
		member["email_is_the_users"] = model.Bool(true)
	}
}

func adjustMember(item *mappings.Item, live *mappings.Live) {
	if live.Body.Text("status") == "pending" {
		item.Ignore(model.PathTo("status"), "Otherwise the member would be replaced once the invitation is accepted.")
	}
	if live.Body.Flag("email_is_the_users") {
		item.Ignore(model.PathTo("email"), mappings.ReasonNotReadBack)
	}
}

func skipPagedMembers(live *mappings.Live) mappings.Skip {
	if len(live.Body.List("all")) > len(live.Body.List("items")) {
		return mappings.Unimportable.Because("the provider reads only the first page of members, " +
			"and an update would remove the rest")
	}
	return mappings.Skip{}
}
