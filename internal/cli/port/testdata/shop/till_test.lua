function test_greet()
  test.contains(test.call("greet", { name = "Ada" }).text, "Ada")
  test.call("greet", { name = "Bo", times = 2 })
end
