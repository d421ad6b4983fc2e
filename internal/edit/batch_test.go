package edit

import "testing"

func TestABatchRefusesChangesThatMeet(t *testing.T) {
	root := parsed("a: 1\nb: 2\nc: 3\n")
	batch := Batch{}
	for i, c := range []struct {
		edit  editor
		taken bool
	}{
		{setting("c", "x"), true}, {setting("a", "x"), true}, {quoting, false}, {setting("d", "x"), false}, {removing("b"), false}, {setting("b", "x"), true},
	} {
		if batch.Add(c.edit(root)) != c.taken {
			t.Errorf("change %d: taken is not %t", i, c.taken)
		}
	}
	if got := batch.Texts()[root.File]; got != "a: x\nb: x\nc: x\n" {
		t.Errorf("got %q", got)
	}
}
