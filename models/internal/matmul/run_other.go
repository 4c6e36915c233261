//go:build !amd64 || purego

package matmul

func (p *Product) run() { p.portable() }
