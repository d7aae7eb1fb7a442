package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	module         = "github.com/editgo/edit-go"
	handsqlPackage = "cmd/internal/bench/handsql"
	apiPackage     = "cmd/internal/bench/api"
)

// once calls build the first time that a name is asked for, with the root of the checkout.
// Each checkout has a folder of its own, so that several can share the data.
func (b *bench) once(ctx context.Context, name string, build func(root, to string) error) (string, error) {
	if b.root == "" {
		root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
		if err != nil {
			return "", fmt.Errorf("finding the checkout: %w", err)
		}
		b.root = strings.TrimSpace(string(root))
	}
	to := filepath.Join(b.dir, fmt.Sprintf("bin-%.4x", sha256.Sum256([]byte(b.root))), name)
	if _, done := b.built[name]; !done {
		b.built[name] = build(b.root, to)
	}
	return to, b.built[name]
}

// build returns the binary of one of our packages.
func (b *bench) build(ctx context.Context, pkg string) (string, error) {
	name := path.Base(pkg)
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return b.once(ctx, name, func(root, to string) error {
		return execute(ctx, root, "go", "build", "-buildvcs=false", "-o", to, "./"+pkg)
	})
}

// command returns the binary of edit.
func (b *bench) command(ctx context.Context) (string, error) {
	if b.edit != "" {
		return b.edit, nil
	}
	return b.build(ctx, "cmd/edit")
}

// buildPython returns the path of worker.py, which has the package beside it.
func (b *bench) buildPython(ctx context.Context) (string, error) {
	dir, err := b.once(ctx, "python", func(root, to string) error {
		if err := os.RemoveAll(to); err != nil {
			return err
		}
		if err := os.CopyFS(filepath.Join(to, "edit"), os.DirFS(filepath.Join(root, "cmd/libedit/python/edit"))); err != nil {
			return err
		}
		worker, _ := files.ReadFile("worker.py") // it is embedded
		if err := os.WriteFile(filepath.Join(to, "worker.py"), worker, 0o666); err != nil {
			return err
		}
		return execute(ctx, root, "bash", "cmd/libedit/build.sh", filepath.Join(to, "edit"))
	})
	return filepath.Join(dir, "worker.py"), err
}

// execute runs a program that is not timed.
func execute(ctx context.Context, dir, name string, args ...string) error {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", filepath.Base(name), err, bytes.TrimSpace(out))
	}
	return nil
}
