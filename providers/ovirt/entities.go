package ovirt

// These are the parts of the engine's XML that the provider can express, or that
// decide whether it can read an object. Nothing else, and so no password, gets
// into a body. A nil pointer is an element that the engine left out.

// link identifies an entity. The engine leaves Name out where the link points at another.
type link struct {
	ID   string `xml:"id,attr" json:"id"`
	Name string `xml:"name"    json:"name,omitempty"`
}

func (l link) identifier() string { return l.ID }

type virtualMachine struct {
	link
	Comment      string `xml:"comment"       json:"comment,omitempty"`
	Origin       string `xml:"origin"        json:"origin,omitempty"`
	Status       string `xml:"status"        json:"status,omitempty"`
	Type         string `xml:"type"          json:"type,omitempty"`
	OS           string `xml:"os>type"       json:"os,omitempty"`
	Cluster      link   `xml:"cluster"       json:"cluster"`
	Template     link   `xml:"template"      json:"template"`
	InstanceType *link  `xml:"instance_type" json:"instance_type,omitempty"`

	CPUMode string `xml:"cpu>mode"             json:"cpu_mode,omitempty"`
	Cores   int64  `xml:"cpu>topology>cores"   json:"cores,omitempty"`
	Sockets int64  `xml:"cpu>topology>sockets" json:"sockets,omitempty"`
	Threads int64  `xml:"cpu>topology>threads" json:"threads,omitempty"`

	Memory     int64 `xml:"memory"                   json:"memory,omitempty"`
	MaxMemory  int64 `xml:"memory_policy>max"        json:"max_memory,omitempty"`
	Ballooning *bool `xml:"memory_policy>ballooning" json:"ballooning,omitempty"`
	Console    *bool `xml:"console>enabled"          json:"console,omitempty"`
	SoundCard  *bool `xml:"soundcard_enabled"        json:"soundcard_enabled,omitempty"`

	Affinity string `xml:"placement_policy>affinity"   json:"affinity,omitempty"`
	Hosts    []link `xml:"placement_policy>hosts>host" json:"hosts,omitempty"`

	Properties *properties `xml:"custom_properties" json:"custom_properties,omitempty"`

	HostName string `xml:"initialization>host_name"                            json:"host_name,omitempty"`
	Script   string `xml:"initialization>custom_script"                        json:"custom_script,omitempty"`

	//nolint:lll // a struct tag cannot be broken
	Networks []nicConfiguration `xml:"initialization>nic_configurations>nic_configuration" json:"nic_configurations,omitempty"`
}

type properties struct {
	List []struct {
		Name  string `xml:"name"  json:"name"`
		Value string `xml:"value" json:"value"`
	} `xml:"custom_property" json:"list,omitempty"`
}

type nicConfiguration struct {
	Name *string `xml:"name" json:"name,omitempty"`
	IPv4 *ip     `xml:"ip"   json:"ipv4,omitempty"`
	IPv6 *ip     `xml:"ipv6" json:"ipv6,omitempty"`
}

type ip struct {
	Address *string `xml:"address" json:"address,omitempty"`
	Gateway *string `xml:"gateway" json:"gateway,omitempty"`
	Netmask *string `xml:"netmask" json:"netmask,omitempty"`
}

type template struct {
	link
	Description string `xml:"description"            json:"description,omitempty"`
	Version     int64  `xml:"version>version_number" json:"version,omitempty"`
	Cluster     link   `xml:"cluster"                json:"cluster"`
}

type disk struct {
	link
	Alias       string `xml:"alias"                          json:"alias,omitempty"`
	ContentType string `xml:"content_type"                   json:"content_type,omitempty"`
	Format      string `xml:"format"                         json:"format,omitempty"`
	Size        int64  `xml:"provisioned_size"               json:"provisioned_size,omitempty"`
	Sparse      *bool  `xml:"sparse"                         json:"sparse,omitempty"`
	Domains     []link `xml:"storage_domains>storage_domain" json:"storage_domains,omitempty"`
	// The total size grows by itself, so a body says only whether there is one.
	TotalSize    *int64 `xml:"total_size" json:"-"`
	HasTotalSize bool   `xml:"-"          json:"has_total_size"`
	// Clusters are those of the VMs and templates that the disk is attached to.
	Clusters []link `xml:"-" json:"clusters,omitempty"`
}

type attachment struct {
	link
	Disk      link   `xml:"disk"      json:"disk"`
	Interface string `xml:"interface" json:"interface,omitempty"`
	Bootable  bool   `xml:"bootable"  json:"bootable"`
	Active    bool   `xml:"active"    json:"active"`
}

type nic struct {
	link
	MAC     string `xml:"mac>address"  json:"mac,omitempty"`
	Profile *link  `xml:"vnic_profile" json:"vnic_profile,omitempty"`
}
