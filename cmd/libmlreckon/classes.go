package main

// #include "exports.h"
import "C"

import (
	"unsafe"

	"github.com/mlreckon/mlreckon/predictor"
)

func (a *arguments) classes(first *C.const_class, count C.int32_t) []predictor.Class {
	if count <= 0 {
		a.refuse("class_count is %d, and must be at least 1", count)
		return nil
	}
	var classes []predictor.Class
	for i, class := range readSizedArray(a, "classes", first, int(count)) {
		if count > 1 {
			required(a, "a class's name", class.name)
		}
		fields, err := predictor.ParseFields(a.text("a list of fields", class.fields))
		if err != nil {
			a.refuse("classes[%d]: %w", i, err)
		}
		classes = append(classes, predictor.Class{Name: C.GoString(class.name), Fields: fields, Weight: float64(class.weight)})
	}
	return classes
}

// valueCount returns how many of an entity's values some fields take.
func valueCount(fields []predictor.Field) (count int) {
	for _, f := range fields {
		if !f.HasMember() {
			count += f.Kind.Values()
		}
	}
	return count
}

//export mlr_model_fields
func mlr_model_fields(h C.mlr_model, fields *C.mlr_field, capacity C.int32_t, count *C.int32_t) C.mlr_status {
	var args arguments
	room := array(&args, "fields", fields, capacity)
	output(&args, "count", count)
	return lookUp(models, h, args, func(m *predictor.Model) error { return listFields(m.Config().Classes, room, count) })
}

//export mlr_receiver_fields
func mlr_receiver_fields(h C.mlr_receiver, fields *C.mlr_field, capacity C.int32_t, count *C.int32_t) C.mlr_status {
	var args arguments
	room := array(&args, "fields", fields, capacity)
	output(&args, "count", count)
	return with(receivers, h, args, func(r *receiver) error { return listFields(r.Classes(), room, count) })
}

func listFields(classes []predictor.Class, room []C.mlr_field, count *C.int32_t) error {
	n := 0
	for index, class := range classes {
		for i, f := range class.Fields {
			n++
			if n > len(room) {
				continue
			}
			out := &room[n-1]
			*out = C.mlr_field{step: C.double(f.Step), class_index: C.int32_t(index), kind: C.int32_t(f.Kind), value: -1, owner_only: cBool(f.OwnerOnly)}
			setText(out.class_name[:], class.Name)
			setText(out.name[:], f.Name)
			if !f.HasMember() {
				out.value = C.int32_t(valueCount(class.Fields[:i]))
			}
		}
	}
	return needs("fields", n, len(room), count)
}

// setText copies text into a zeroed array, and keeps the last byte as its terminator.
func setText(room []C.char, text string) {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&room[0])), len(room)-1), text)
}
