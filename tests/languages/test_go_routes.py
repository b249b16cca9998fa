"""Go: a request finds its handler."""


def test_routes_take_the_prefixes_of_their_groups(repo):
    workspace = repo.write("""
        --- go.mod
        module example.test/web
        --- handlers.go
        package web
        type Server struct{ api *gin.RouterGroup }
        func auth() {}
        func list() {}
        func create(db int) func() { return nil }
        func (s *Server) health() {}
        func remove() {}
        func page() {}
        func file() {}
        func pets() {}
        func ping() {}
        func legacy() {}
        --- gin.go
        package web
        import ( "github.com/gin-gonic/gin"; "example.test/web/users" )
        const version = "/v1"
        func (s *Server) setUp(db int) {
            r := gin.Default()
            v1 := r.Group("/api" + version, auth)
            {
                orders := v1.Group("orders").Use(auth)
                orders.GET("", auth, list)
                orders.POST("/", create(db))
                orders.Handle(http.MethodDelete, "/:id", gin.WrapF(remove))
            }
            r.GET("/inline", func(c *gin.Context) { list() })
            users.Register(v1.Group("/users"))
            s.api = r.Group("/internal")
        }
        func (s *Server) more() { s.api.Any("/health", s.health) }
        --- users/users.go
        package users
        import "github.com/gin-gonic/gin"
        func Register(group *gin.RouterGroup) { detail(group) }
        func detail(group *gin.RouterGroup) { group.GET("/:name", show) }
        func show() {}
        --- echo.go
        package web
        import "github.com/labstack/echo/v4"
        func withEcho(e *echo.Echo) { e.Group("/pages").GET("/:id", page, auth) }
        --- chi.go
        package web
        import "github.com/go-chi/chi/v5"
        func withChi(r chi.Router) {
            r.Route("/files", func(r chi.Router) { r.Put("/{id}", file) })
            r.Mount("/zoo", zoo())
        }
        func zoo() chi.Router { r := chi.NewRouter(); r.Get("/pets", pets); return r }
        --- plain.go
        package web
        import "net/http"
        func plain(cache Cache) {
            http.HandleFunc("GET /ping", ping)
            router.HandleFunc("/legacy", legacy).Methods("PATCH")
            cache.Get("/key", list)
        }
    """)
    expected = {
        "GET /api/v1/orders": "handlers.go::list",
        "POST /api/v1/orders": "handlers.go::create",
        "DELETE /api/v1/orders/7": "handlers.go::remove",
        "GET /inline": "gin.go::Server.setUp.GET /inline",
        "GET /api/v1/users/ann": "users/users.go::show",
        "PUT /internal/health": "handlers.go::Server.health",
        "GET /pages/1": "handlers.go::page",
        "PUT /files/1": "handlers.go::file",
        "GET /zoo/pets": "handlers.go::pets",
        "GET /ping": "handlers.go::ping",
        "PATCH /legacy": "handlers.go::legacy",
    }
    firsts = {request: workspace.seek(request).results[0] for request in expected}
    assert {request: hit.id for request, hit in firsts.items() if hit.route} == expected
    assert "GET /key" not in {node.name for node in repo.nodes().values()}
