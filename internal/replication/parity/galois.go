package parity

// polynomial is x^8 + x^4 + x^3 + x^2 + 1, which defines GF(256). Addition there is XOR.
const polynomial = 0x11d

var products, inverses = multiplicationTables()

func multiplicationTables() (products *[256][256]byte, inverses *[256]byte) {
	products, inverses = new([256][256]byte), new([256]byte)
	for a := range 256 {
		for b := 1; b < 256; b++ {
			// a times b is twice a times half of b, plus a if b is odd.
			product := int(products[a][b/2]) << 1
			if product > 255 {
				product ^= polynomial
			}
			product ^= a * (b % 2)
			products[a][b] = byte(product)
			if product == 1 {
				inverses[a] = byte(b)
			}
		}
	}
	return products, inverses
}

func inverse(a byte) byte { return inverses[a] }

// addScaled adds factor times src to dst, which is at least as long.
func addScaled(dst, src []byte, factor byte) {
	times := &products[factor]
	for i, v := range src {
		dst[i] ^= times[v]
	}
}
