package textfile

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func encoded(t *testing.T, name, text string) string {
	named, err := Lookup(name)
	if err == nil {
		text, err = named.NewEncoder().String(text)
	}
	if err != nil {
		t.Fatal(name, err)
	}
	return text
}

func TestWesternTextIsReadUnasked(t *testing.T) {
	for _, want := range []string{
		"Zoë", "café", "€5", "£3.50, 20°C, 5 µm, 3 m², ½ cup, 2×4, Nº 5, 1ª", "“It’s done”—she said… ©ACME®",
		"Größe;Straße;Übertrag;„Grüße“;GEBÜHR", "«\u00a0Où est l’élève créée à Noël\u00a0?\u00a0» Cœur, ÉTÉ, déjà",
		"¿Cuántos años? ¡Sí, señor!", "Informação, não é, açúcar, coração", "perché così, città, più", "Blåbærsyltetøy på øya",
		"Hääyö, päivä, Växjö", "Það er þú, Þórður", "dateÉchéance",
	} {
		if got, err := Read(encoded(t, "windows-1252", want), ""); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestAnotherEncodingIsAQuestion(t *testing.T) {
	for _, c := range [][2]string{
		{"windows-1251", "Дата;Сумма"}, {"cp1251", "a,b\nДа,1"}, {"koi8-r", "Привет"}, {"cp866", "Привет, мир"},
		{"windows-1250", "Tytuł;Kwota\nOpłata za prąd;5"}, {"iso-8859-2", "Částka;Město\nPříjem;Plzeň"},
		{"windows-1253", "Ημερομηνία"}, {"windows-1254", "Açıklama;İşlem;Başlık"}, {"windows-1255", "תאריך"}, {"windows-1256", "التاريخ"},
		{"shift_jis", "名前,住所\n山田,東京"}, {"euc_jp", "名前,住所"}, {"gbk", "日期,金额"}, {"big5", "日期,金額"}, {"cp949", "날짜,금액"},
		{"cp850", "Größe, für, café"}, {"mac_roman", "café, für, Zoë"},
	} {
		data := encoded(t, c[0], c[1])
		if got, err := Read(data, ""); err == nil || !strings.Contains(err.Error(), "option encoding") {
			t.Errorf("%s: got %q, %v", c[0], got, err)
		}
		if got, err := Read(data, c[0]); got != c[1] {
			t.Errorf("%s: got %q, %v", c[0], got, err)
		}
	}
	if _, err := Read("a\n\xc4\xe0\xf2\xe0", ""); err == nil || !strings.HasPrefix(err.Error(), "line 2") || !strings.Contains(err.Error(), `Дата in "windows-1251"`) {
		t.Errorf("got %v", err)
	}
}

func TestNamedAndDeclaredEncodings(t *testing.T) {
	for _, c := range []struct{ data, encoding, want string }{
		{"<meta charset=windows-1251>\xc4\xe0", "", "Да"},
		{`<html><META http-equiv="Content-Type" content="text/html; charset=KOI8-R">` + "\xe4\xc1", "", "Да"},
		{"<?xml version='1.0' encoding='ISO-8859-5'?>\xb4\xd0", "", "Да"},
		{"<meta charset=windows-1251>Да", "", "Да"},
		{"\ufeffДа", "windows-1251", "Да"},
		{"\x81\xe9", "latin-1", "\u0081é"},
		{"a\ufffd", "utf-8", "a\ufffd"},
		{"a\n\xe9", "utf-8", "line 2: the text is not valid utf-8"},
		{"a", "klingon", `unknown encoding "klingon"`},
	} {
		got, err := Read(c.data, c.encoding)
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), "\n")
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%q as %q: got %q, want %q", c.data, c.encoding, got, c.want)
		}
	}
}

func TestWhatIsNotTextIsRefused(t *testing.T) {
	noise := make([]byte, 300)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for data, want := range map[string]string{
		"\x1f\x8b\x08\x00": "gzip", "%PDF-1.7\n": "a PDF", "\x89PNG\r\n\x1a\n": "PNG", "SQLite format 3\x00": "sql.open",
		string(noise): "binary", "\x01\x00\x00\x00\x02\x00\x00\x00\x03\x00\x00\x00\x04\x00\x00\x05": "binary",
	} {
		if got, err := Read(data, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %q, %v; want %s", data, got, err, want)
		}
	}
	for _, text := range []string{"a.txt\x00bb.txt\x00", "\x1b[31mred\x1b[0m\a\f", "8=FIX.4.2\x019=65\x0135=A\x0149=SERVER\x0156=CLIENT\x01", "log\n\x00\x00\x00\x00\x00\x00\x00\x00more"} {
		if got, err := Read(text, ""); got != text {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
