package funcs

import (
	"errors"
	"math/big"
	"net"
	"net/netip"

	"github.com/zclconf/go-cty/cty"
)

var errOutside = errors.New("the prefix has no room for that number")

// cidrHost counts from the end of the range for a negative number.
var cidrHost = define(cty.String, func(args []cty.Value) (cty.Value, error) {
	prefix, err := netip.ParsePrefix(args[0].AsString())
	if err != nil {
		return cty.DynamicVal, err
	}
	host, _ := args[1].AsBigFloat().Int(nil)
	if host.Sign() < 0 {
		host.Add(host, new(big.Int).Lsh(big.NewInt(1), uint(prefix.Addr().BitLen()-prefix.Bits())))
	}
	address, err := numbered(prefix, prefix.Addr().BitLen(), host)
	return cty.StringVal(address.String()), err
}, cty.String, cty.Number)

var cidrSubnet = define(cty.String, func(args []cty.Value) (cty.Value, error) {
	prefix, err := netip.ParsePrefix(args[0].AsString())
	if err != nil {
		return cty.DynamicVal, err
	}
	added, _ := args[1].AsBigFloat().Int64()
	number, _ := args[2].AsBigFloat().Int(nil)
	bits := prefix.Bits() + int(added)
	address, err := numbered(prefix, bits, number)
	return cty.StringVal(netip.PrefixFrom(address, bits).String()), err
}, cty.String, cty.Number, cty.Number)

// numbered returns the first address of one of the ranges with a prefix of length bits that make up prefix.
func numbered(prefix netip.Prefix, bits int, number *big.Int) (netip.Addr, error) {
	size := prefix.Addr().BitLen()
	if bits < prefix.Bits() || bits > size || number.Sign() < 0 || number.BitLen() > bits-prefix.Bits() {
		return netip.Addr{}, errOutside
	}
	value := new(big.Int).SetBytes(prefix.Masked().Addr().AsSlice())
	value.Or(value, new(big.Int).Lsh(number, uint(size-bits)))
	address, _ := netip.AddrFromSlice(value.FillBytes(make([]byte, size/8)))
	return address, nil
}

func netmask(text string) (string, error) {
	prefix, err := netip.ParsePrefix(text)
	if err != nil || !prefix.Addr().Is4() {
		return "", errors.New("the argument is not an IPv4 prefix")
	}
	return net.IP(net.CIDRMask(prefix.Bits(), 32)).String(), nil
}
