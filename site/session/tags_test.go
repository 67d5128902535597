package session

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// checkTags holds a command's result against what the page's types promise of
// it: see site/typedefs.
func checkTags(t testing.TB, path string, v reflect.Value, tag reflect.StructTag) {
	t.Helper()
	omitted, js := strings.Contains(tag.Get("json"), ",omit"), tag.Get("js")
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			checkTags(t, path, v.Elem(), "")
		} else if !omitted && js != "nullable" {
			t.Fatalf(`%s is nil, and lacks the tag js:"nullable"`, path)
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		if v.Kind() != reflect.Array && v.IsNil() && js == "nonnull" {
			t.Fatalf("%s is nil, where the page expects a list", path)
		}
		itemTag := reflect.StructTag(`js:"nonnull"`)
		if js == "nullable" {
			itemTag = `js:"nullable"`
		}
		for _, item := range v.Seq2() {
			checkTags(t, path, item, itemTag)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && (!value.IsZero() || !strings.Contains(field.Tag.Get("json"), ",omitzero")) {
				checkTags(t, v.Type().Name()+"."+field.Name, value, field.Tag)
			}
		}
	case reflect.String:
		if values := tag.Get("enum"); values != "" && (!omitted || !v.IsZero()) && !slices.Contains(strings.Split(values, ","), v.String()) {
			t.Fatalf("%s is %q, which its tag does not list", path, v)
		}
	default:
	}
}

// The other tests ask for frames, and the driver checks each.
func TestTheCourseAndTheExperimentsKeepToTheirTags(t *testing.T) {
	d := newDriver(t)
	var (
		contents    Contents
		experiments []ExperimentInfo
	)
	d.must("catalogue", nil, nil, new(Catalogue))
	d.must("course.contents", nil, nil, &contents)
	d.must("course.lesson", fields{"id": contents.Groups[0].Lessons[0].ID}, nil, new(Lesson))
	d.must("experiment.list", nil, nil, &experiments)
	d.must("experiment.advance", fields{"id": experiments[0].ID, "millis": 1, "width": 600, "height": 300}, nil, new(Outcome))
}
