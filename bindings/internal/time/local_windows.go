package time

import "golang.org/x/sys/windows/registry"

// systemZones returns what the system calls the machine's zone.
func systemZones() []string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SYSTEM\CurrentControlSet\Control\TimeZoneInformation`, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer func() { _ = key.Close() }()
	name, _, _ := key.GetStringValue("TimeZoneKeyName")
	return []string{name}
}
