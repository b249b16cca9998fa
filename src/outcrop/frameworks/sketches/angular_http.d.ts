export class HttpResponse<T> extends More {
  constructor(parts?: { body?: T });
  body: T;
}

// With `observe`, a request gives the response and not its body. The plug-in reads that option.
export class HttpClient extends More {
  get<T>(url, options?): rxjs.Observable<T>;
  delete<T>(url, options?): rxjs.Observable<T>;
  post<T>(url, body, options?): rxjs.Observable<T>;
  put<T>(url, body, options?): rxjs.Observable<T>;
  patch<T>(url, body, options?): rxjs.Observable<T>;
}
