package csvcell_test

import (
	"fmt"

	"github.com/mlreckon/mlreckon/internal/csvcell"
)

func ExampleText() {
	for _, name := range []string{"=1+1", " @SUM(A1)", "-2+3", "-1", "<script>", ""} {
		fmt.Printf("[%s]", csvcell.Text(name))
	}
	// Output: ['=1+1][' @SUM(A1)]['-2+3][-1][<script>][]
}

func ExampleQuoted() {
	fmt.Println(csvcell.Quoted("ann"), csvcell.Quoted(`=HYPERLINK("a","b")`))
	// Output: ann "'=HYPERLINK(""a"",""b"")"
}
